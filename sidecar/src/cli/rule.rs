use super::{
    Exit, folder, optional_profile_config, print, read_stdin, show_progress,
    terminal::{self, show},
};
use crate::{
    dsh::workspaces,
    failure::Result,
    files::{disk::LiveDisk, locate::Locator, paths::UserFolders},
    gate::{CallTrial, TrialVerdict},
    guard::shown,
    layout::{BAD, FAINT, GOOD, PLAIN, Page, Row, Table, WARNING, cell, styled},
    message,
    process::Cancel,
    recipes::{RECIPES, Survey},
    rulebook::{self, RuleListParams, RulePlace, RuleTryParams, RuleTryResult, TriedCall},
    rules::{SessionFacts, sources::DiskView},
};
use clap::builder::PossibleValuesParser;
use serde_json::json;
use std::{path::PathBuf, sync::Arc};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: RuleAction,
    /// A folder of the project
    #[arg(long, value_name = "DIR", default_value = ".", global = true)]
    cwd: PathBuf,
    /// The dsh profile whose settings can load or exclude rules [default: web, if there is one]
    #[arg(long, value_name = "NAME", global = true)]
    profile: Option<String>,
}

#[derive(clap::Subcommand)]
enum RuleAction {
    /// List every rule with its trigger, guard, status and cost
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        detail: terminal::Detail,
    },
    /// Write a ready-made rule into .dsh/rules; alone, list the recipes
    Add {
        #[arg(value_parser = PossibleValuesParser::new(RECIPES.map(|recipe| recipe.name)))]
        recipe: Option<String>,
    },
    /// Say whether the guards would refuse a command or a write, without making it
    Try(TryArgs),
    /// Show what guards would have refused: in the tree today, in the last commits and in past sessions
    Backtest(super::backtest::Args),
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("call").required(true))]
struct TryArgs {
    /// A bash command line; `-` reads it from stdin
    #[arg(long, value_name = "TEXT", group = "call", allow_hyphen_values = true)]
    command: Option<String>,
    /// The file to write, from --cwd
    #[arg(long, value_name = "PATH", group = "call", requires = "text")]
    file: Option<String>,
    /// The file's whole new text; `-` reads it from stdin
    #[arg(long, value_name = "TEXT", conflicts_with = "command", allow_hyphen_values = true)]
    text: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let (cwd, config) = (folder(&args.cwd)?, optional_profile_config(args.profile.as_deref())?);
    let (user, disk) = (UserFolders::of_this_user(), LiveDisk::default());
    let locator = Locator::new(&disk);
    let view = DiskView::new(&locator, &user, &config, Some(&cwd));
    let workspace_id = workspaces::id_of(&user.dsh_home, &cwd);
    let session = SessionFacts { cwd: view.start.clone(), workspace_id, ..SessionFacts::default() };
    let place = RulePlace { config: Arc::new(config.clone()), session };
    match args.action {
        RuleAction::List { json, detail } => list(place, json, &detail),
        RuleAction::Add { recipe: None } => list_recipes(&view),
        RuleAction::Add { recipe: Some(name) } => add(&view, &name),
        RuleAction::Backtest(args) => super::backtest::run(&place, args),
        RuleAction::Try(args) => try_call(place, args),
    }
}

fn list(place: RulePlace, json: bool, detail: &terminal::Detail) -> Result<Exit> {
    let params = RuleListParams { place, reads_logs: true };
    let list = rulebook::list(&params, &Cancel::new(), |done, all| show_progress("Read", "logs", done, all))?;
    if json {
        print(format_args!("{:#}", json!(list)));
    } else {
        show(list.report(detail.layout()));
    }
    Ok(Exit::Done)
}

fn list_recipes(view: &DiskView) -> Result<Exit> {
    let survey = Survey::of(view)?;
    let mut rows = vec![Row::headings(&message!("Recipe|Here|Holds the agent to", "配方|在此项目中|对代理的要求"))];
    for recipe in &RECIPES {
        let misfit = (!recipe.is_added(&survey)).then(|| recipe.misfit(&survey));
        let status = match misfit {
            None => styled(GOOD, message!("added", "已添加")),
            Some(None) => cell(message!("fits", "适用")),
            Some(Some(_)) => styled(FAINT, message!("no fit", "不适用")),
        };
        let remarks = [cell((recipe.summary)())].into_iter().chain(misfit.flatten().map(|why| styled(FAINT, why)));
        rows.push(Row { cells: vec![cell(recipe.name), status], remarks: remarks.collect() });
    }
    let mut page = terminal::layout().page();
    page.table(Table { rows, name_column: 0, number_columns: Vec::new() });
    page.gap();
    page.line(PLAIN, message!("Add one with `dsh-sidecar rule add RECIPE`.", "用 `dsh-sidecar rule add 配方` 添加。"));
    show(page.finish());
    Ok(Exit::Done)
}

fn add(view: &DiskView, name: &str) -> Result<Exit> {
    let survey = Survey::of(view)?;
    let mut page = terminal::layout().page();
    for recipe in RECIPES.iter().filter(|recipe| recipe.name == name) {
        for path in recipe.add(&survey)? {
            let path = shown(survey.root, &path);
            page.line(GOOD, message!("Wrote {path}", "已写入 {path}"));
        }
    }
    if rulebook::is_own_folder_in_use(view) {
        page.line(PLAIN, message!("It holds from now on. Edit it as you like.", "即刻生效，可随意修改。"));
    } else {
        warn_of_disuse(&mut page);
    }
    show(page.finish());
    Ok(Exit::Done)
}

fn warn_of_disuse(page: &mut Page) {
    let warning = message!(
        "This project is not in use, so its rules do not hold in a chat yet. Run `dsh-sidecar project use` in it.",
        "此项目尚未启用，其规则在对话中还不会生效。请在项目中运行 `dsh-sidecar project use`。"
    );
    page.line(WARNING, warning);
}

fn try_call(place: RulePlace, TryArgs { command, file, text, json }: TryArgs) -> Result<Exit> {
    let text = command.or(text).unwrap_or_default();
    let text = if text == "-" { read_stdin("TEXT")? } else { text };
    let call = match file {
        Some(path) => TriedCall::Write { path, text },
        None => TriedCall::Command { text },
    };
    let RuleTryResult { trial, is_in_use } = rulebook::try_call(RuleTryParams { place, call, draft: None })?;
    let CallTrial { verdict, rules, reason, is_guarded, broken_guards } = trial;
    if json {
        print(format_args!(
            "{:#}",
            json!({ "verdict": verdict, "rules": rules, "reason": reason, "inUse": is_in_use })
        ));
    } else {
        let mut page = terminal::layout().page();
        match verdict {
            TrialVerdict::Allow if !is_guarded => {
                page.line(GOOD, message!("It would run: there are no guards here.", "会运行：这里没有守卫。"))
            }
            TrialVerdict::Allow => page.line(GOOD, message!("It would run.", "会运行。")),
            TrialVerdict::Warn => page.line(WARNING, message!("It would run, with a warning.", "会运行，但有警告。")),
            TrialVerdict::Ask => page.line(WARNING, message!("You would be asked first.", "会先询问你。")),
            TrialVerdict::Refuse => {
                page.line(BAD, message!("It would be refused. The agent would read:", "会被拒绝。代理将读到："))
            }
        }
        for line in reason.iter().flat_map(|reason| reason.english().lines()) {
            page.indented(if line.is_empty() { 0 } else { 2 }, PLAIN, line);
        }
        page.warnings(broken_guards.iter().map(|path| {
            message!("part of the guard in {path} cannot be evaluated", "{path} 中的守卫有一部分无法求值")
        }));
        if !is_in_use {
            page.gap();
            warn_of_disuse(&mut page);
        }
        show(page.finish());
    }
    Ok(if matches!(verdict, TrialVerdict::Allow | TrialVerdict::Warn) { Exit::Done } else { Exit::Failed })
}
