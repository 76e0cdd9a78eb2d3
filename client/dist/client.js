// Generated from client/ by scripts/build-client.mjs.
window.__ModuleLoader__.load({ id: "dsh-prompt-file-injector", factory(require) {
const module = { exports: {} };
const BUNDLED_CSS = "/* client/ui/controls.css */\n[class*=pfi-] {\n  box-sizing: border-box;\n}\n[class*=pfi-][data-tone=neutral] {\n  --pfi-tone: var(--dsw-alias-label-tertiary);\n}\n[class*=pfi-][data-tone=info] {\n  --pfi-tone: var(--dsw-alias-state-business-primary);\n}\n[class*=pfi-][data-tone=success] {\n  --pfi-tone: var(--dsw-alias-state-success-primary);\n}\n[class*=pfi-][data-tone=warning] {\n  --pfi-tone: var(--dsw-alias-state-warn-label);\n}\n[class*=pfi-][data-tone=danger] {\n  --pfi-tone: var(--dsw-alias-state-error-primary);\n}\n:is(.pfi-button, .pfi-icon-button, .pfi-switch, .pfi-help, .pfi-code-block, .pfi-check input, .pfi-select select, .pfi-fold > button):focus-visible,\n.pfi-segmented input:focus-visible + span {\n  outline: var(--dsw-focus-ring-width, 2px) solid var(--dsw-alias-state-business-primary);\n  outline-offset: 1px;\n}\n.pfi-icon {\n  flex: none;\n  fill: none;\n  stroke: currentColor;\n  stroke-width: 1.1;\n  stroke-linecap: round;\n  stroke-linejoin: round;\n}\n.pfi-button,\n.pfi-icon-button,\n.pfi-help {\n  display: inline-flex;\n  flex: none;\n  align-items: center;\n  justify-content: center;\n  padding: 0;\n  border: 0;\n  background: none;\n  font: inherit;\n  cursor: pointer;\n}\n:is(.pfi-button, .pfi-icon-button, .pfi-help):disabled {\n  opacity: 0.4;\n  cursor: not-allowed;\n}\n.pfi-button {\n  gap: 4px;\n  height: 32px;\n  padding: 0 12px;\n  border-radius: var(--dsw-radius-md);\n  color: var(--dsw-alias-label-primary);\n  font-size: 13px;\n  white-space: nowrap;\n}\n.pfi-button:hover:enabled {\n  background: var(--dsw-alias-interactive-bg-hover);\n}\n.pfi-button[data-size=sm] {\n  height: 28px;\n  padding: 0 10px;\n  border-radius: var(--dsw-radius-sm);\n  font-size: 12px;\n}\n.pfi-button[data-variant=outline],\n.pfi-button[data-variant=danger] {\n  border: 0.5px solid var(--dsw-alias-border-l3);\n}\n.pfi-button[data-variant=ghost] {\n  color: var(--dsw-alias-label-secondary);\n}\n.pfi-button[data-variant=primary] {\n  background: var(--dsw-alias-button-primary-fill);\n  color: var(--dsw-alias-label-primary-foreground);\n}\n.pfi-button[data-variant=primary]:hover:enabled {\n  background: var(--dsw-alias-button-primary-hover);\n}\n.pfi-button[data-variant=danger] {\n  color: var(--dsw-alias-state-error-primary);\n}\n.pfi-button[data-variant=danger]:hover:enabled {\n  background: var(--dsw-alias-interactive-bg-hover-danger);\n}\n.pfi-icon-button {\n  width: 28px;\n  height: 28px;\n  border-radius: var(--dsw-radius-sm);\n  color: var(--dsw-alias-label-tertiary);\n}\n.pfi-icon-button:hover:enabled,\n.pfi-icon-button[aria-expanded=true] {\n  background: var(--dsw-alias-interactive-bg-hover);\n  color: var(--dsw-alias-label-primary);\n}\n.pfi-icon-button[data-danger]:hover:enabled {\n  background: var(--dsw-alias-interactive-bg-hover-danger);\n  color: var(--dsw-alias-state-error-primary);\n}\n.pfi-help {\n  width: 20px;\n  height: 20px;\n  border-radius: 50%;\n  color: var(--dsw-alias-label-tertiary);\n  cursor: help;\n}\n.pfi-switch {\n  flex: none;\n  width: 36px;\n  height: 20px;\n  padding: 2px;\n  border: 0;\n  border-radius: 999px;\n  corner-shape: round;\n  background: var(--dsw-alias-border-l3);\n  cursor: pointer;\n}\n.pfi-switch::before {\n  content: \"\";\n  display: block;\n  width: 16px;\n  height: 16px;\n  border-radius: 50%;\n  corner-shape: round;\n  background: var(--dsw-alias-switch-thumb);\n  transition: translate 0.12s;\n}\n.pfi-switch[aria-checked=true] {\n  background: var(--dsw-alias-brand-primary);\n}\n.pfi-switch[aria-checked=true]::before {\n  background: var(--dsw-alias-label-primary-foreground);\n  translate: 16px;\n}\n.pfi-switch:disabled {\n  opacity: 0.5;\n  cursor: default;\n}\n.pfi-radios {\n  display: flex;\n  flex-direction: column;\n  gap: 8px;\n}\n.pfi-check {\n  display: inline-flex;\n  gap: 8px;\n  font-size: 13px;\n  line-height: 20px;\n  cursor: pointer;\n}\n.pfi-check input {\n  flex: none;\n  width: 16px;\n  height: 16px;\n  margin: 2px 0;\n  accent-color: var(--dsw-alias-brand-primary);\n  cursor: inherit;\n}\n.pfi-check small {\n  display: block;\n  color: var(--dsw-alias-label-tertiary);\n  font-size: 12px;\n  line-height: 18px;\n  overflow-wrap: anywhere;\n}\n.pfi-check:has(:disabled) {\n  opacity: 0.5;\n  cursor: default;\n}\n.pfi-segmented {\n  display: inline-flex;\n  flex: none;\n  gap: 2px;\n  width: fit-content;\n  padding: 3px;\n  border-radius: var(--dsw-radius-md);\n  background: var(--dsw-alias-interactive-bg-hover);\n  font-size: 13px;\n  line-height: 26px;\n}\n.pfi-segmented label {\n  position: relative;\n}\n.pfi-segmented input {\n  position: absolute;\n  inset: 0;\n  width: 100%;\n  height: 100%;\n  margin: 0;\n  opacity: 0;\n  cursor: pointer;\n}\n.pfi-segmented span {\n  display: block;\n  padding: 0 12px;\n  border-radius: var(--dsw-radius-sm);\n  color: var(--dsw-alias-label-secondary);\n  white-space: nowrap;\n}\n.pfi-segmented :is(:checked, :hover:enabled) + span {\n  color: var(--dsw-alias-label-primary);\n}\n.pfi-segmented :checked + span {\n  background: var(--dsw-alias-bg-layer-1);\n  box-shadow: var(--dsw-elevation-soft);\n}\n.pfi-segmented input:disabled {\n  cursor: default;\n}\n.pfi-segmented label:has(:disabled) {\n  opacity: 0.4;\n}\n.pfi-segmented[data-size=sm] {\n  padding: 2px;\n  font-size: 12px;\n  line-height: 24px;\n}\n.pfi-segmented[data-size=sm] span {\n  padding: 0 10px;\n}\n.pfi-select {\n  position: relative;\n  display: inline-flex;\n  align-items: center;\n  max-width: 100%;\n  color: var(--dsw-alias-label-primary);\n  font-size: 13px;\n}\n.pfi-select select {\n  appearance: none;\n  width: 100%;\n  max-width: 320px;\n  height: 32px;\n  padding: 0 32px 0 12px;\n  overflow: hidden;\n  border: 0;\n  border-radius: var(--dsw-radius-md);\n  background: var(--dsw-alias-bg-module-platform);\n  color: inherit;\n  font: inherit;\n  text-overflow: ellipsis;\n  white-space: nowrap;\n  cursor: pointer;\n}\n.pfi-select select:hover:enabled {\n  background: var(--dsw-alias-interactive-bg-hover);\n}\n.pfi-select select:disabled {\n  cursor: default;\n}\n.pfi-select .pfi-icon {\n  position: absolute;\n  right: 10px;\n  pointer-events: none;\n}\n.pfi-select:has(select:disabled) {\n  opacity: 0.5;\n}\n.pfi-select[data-size=sm] {\n  font-size: 12px;\n}\n.pfi-select[data-size=sm] select {\n  height: 28px;\n  padding-left: 10px;\n  border-radius: var(--dsw-radius-sm);\n}\n.pfi-field > .pfi-select select {\n  max-width: none;\n}\n@supports (appearance: base-select) {\n  .pfi-select select {\n    appearance: base-select;\n    align-items: center;\n  }\n  .pfi-select select::picker-icon {\n    display: none;\n  }\n  .pfi-select select::picker(select) {\n    appearance: base-select;\n    margin-block: 4px;\n    padding: 4px;\n    border: 0;\n    border-radius: var(--dsw-radius-lg);\n    background: var(--dsw-alias-bg-layer-2);\n    box-shadow: var(--dsw-elevation-prominent);\n    color: inherit;\n  }\n  .pfi-select option {\n    min-height: 32px;\n    padding: 0 8px;\n    border-radius: var(--dsw-radius-md);\n    outline: 0;\n    font-size: 13px;\n  }\n  .pfi-select option:is(:hover, :focus-visible) {\n    background: var(--dsw-alias-interactive-bg-hover);\n  }\n  .pfi-select option::checkmark {\n    order: 1;\n    margin-left: auto;\n    padding-left: 12px;\n  }\n}\n.pfi-input {\n  width: 100%;\n  min-width: 0;\n  height: 32px;\n  padding: 0 10px;\n  border: 0.5px solid var(--dsw-alias-border-l4);\n  border-radius: var(--dsw-radius-md);\n  outline: 0;\n  background: var(--dsw-alias-bg-layer-1);\n  color: var(--dsw-alias-label-primary);\n  font: inherit;\n  font-size: 13px;\n  line-height: 20px;\n}\n.pfi-input::placeholder {\n  color: var(--dsw-alias-label-caption);\n}\n.pfi-input[aria-invalid] {\n  border-color: var(--dsw-alias-state-error-primary);\n}\n.pfi-input:focus {\n  border-color: var(--dsw-alias-state-business-primary);\n}\n.pfi-input:disabled {\n  color: var(--dsw-alias-label-tertiary);\n}\ntextarea.pfi-input {\n  display: block;\n  height: auto;\n  padding: 8px 10px;\n  resize: vertical;\n}\n.pfi-draft {\n  display: flex;\n  flex-direction: column;\n  gap: 4px;\n  min-width: 0;\n}\n.pfi-mono {\n  font-family: var(--ds-font-family-code);\n}\n.pfi-badge {\n  flex: none;\n  padding: 1px 8px;\n  border-radius: 999px;\n  corner-shape: round;\n  background: color-mix(in srgb, var(--pfi-tone) 11%, transparent);\n  color: var(--pfi-tone);\n  font-size: 11px;\n  font-weight: 500;\n  line-height: 17px;\n  white-space: nowrap;\n}\n.pfi-status {\n  display: inline-flex;\n  align-items: baseline;\n  gap: 6px;\n  color: var(--dsw-alias-label-secondary);\n  font-size: 12px;\n  line-height: 18px;\n}\n.pfi-status::before {\n  content: \"\";\n  flex: none;\n  width: 7px;\n  height: 7px;\n  border-radius: 50%;\n  corner-shape: round;\n  background: var(--pfi-tone);\n}\n\n/* client/ui/layout.css */\n.pfi-stack,\n.pfi-section,\n.pfi-field,\n.pfi-fold,\n.pfi-row {\n  display: flex;\n  flex-direction: column;\n  gap: 8px;\n  min-width: 0;\n}\n.pfi-stack {\n  font-size: 13px;\n  line-height: 20px;\n}\n.pfi-inline {\n  display: flex;\n  flex-wrap: wrap;\n  align-items: center;\n  min-width: 0;\n}\n.pfi-grow {\n  flex: 1;\n  min-width: 0;\n}\n.pfi-note {\n  color: var(--dsw-alias-label-tertiary);\n  font-size: 12px;\n  line-height: 18px;\n  overflow-wrap: anywhere;\n}\n.pfi-note[data-tone] {\n  color: var(--pfi-tone);\n}\n.pfi-code {\n  font-size: 0.95em;\n  overflow-wrap: anywhere;\n}\n.pfi-code-block {\n  flex: none;\n  margin: 0;\n  padding: 12px 14px;\n  overflow: auto;\n  border-radius: var(--dsw-radius-md);\n  background: var(--dsw-alias-markdown-code-block);\n  color: var(--dsw-alias-label-primary);\n  font-size: 12px;\n  line-height: 18px;\n  overflow-wrap: anywhere;\n  white-space: pre-wrap;\n}\n.pfi-section > header {\n  display: flex;\n  flex-wrap: wrap;\n  align-items: center;\n  gap: 8px;\n  min-height: 28px;\n}\n.pfi-section > header h3 {\n  margin: 0;\n  font-size: 14px;\n  font-weight: 500;\n  line-height: 22px;\n}\n.pfi-section-aside {\n  display: flex;\n  flex: 1;\n  align-items: center;\n  gap: 6px;\n  color: var(--dsw-alias-label-tertiary);\n  font-size: 12px;\n}\n.pfi-list {\n  margin: 0;\n  padding: 0;\n  list-style: none;\n}\n.pfi-row,\n.pfi-setting {\n  padding: 12px 2px;\n}\n:is(.pfi-row, .pfi-setting):not(:last-child) {\n  border-bottom: 0.5px solid var(--dsw-alias-border-l2);\n}\n.pfi-row-head,\n.pfi-setting {\n  display: flex;\n  align-items: center;\n  gap: 8px;\n}\n.pfi-row-title {\n  display: flex;\n  flex-wrap: wrap;\n  align-items: center;\n  gap: 2px 8px;\n  margin-bottom: 2px;\n  font-size: 13.5px;\n  font-weight: 500;\n  line-height: 20px;\n  overflow-wrap: anywhere;\n}\n.pfi-row[data-muted] > .pfi-row-head .pfi-row-title {\n  color: var(--dsw-alias-label-tertiary);\n}\n.pfi-caption {\n  display: flex;\n  align-items: center;\n  gap: 2px;\n  font-size: 13px;\n  line-height: 20px;\n}\n.pfi-field {\n  gap: 6px;\n}\n.pfi-setting {\n  gap: 24px;\n}\n.pfi-setting .pfi-caption {\n  font-size: 14px;\n  line-height: 22px;\n}\n.pfi-fold > button {\n  display: flex;\n  align-items: center;\n  gap: 4px;\n  width: fit-content;\n  padding: 2px 0;\n  border: 0;\n  border-radius: var(--dsw-radius-xs);\n  background: none;\n  color: var(--dsw-alias-label-secondary);\n  font: inherit;\n  font-size: 13px;\n  text-align: left;\n  cursor: pointer;\n}\n.pfi-fold > button:hover {\n  color: var(--dsw-alias-label-primary);\n}\n.pfi-empty {\n  display: flex;\n  flex-direction: column;\n  align-items: center;\n  gap: 8px;\n  padding: 28px 24px;\n  border: 0.5px solid var(--dsw-alias-border-l3);\n  border-radius: var(--dsw-radius-lg);\n  color: var(--dsw-alias-label-tertiary);\n  font-size: 13px;\n  line-height: 20px;\n  text-align: center;\n}\n.pfi-empty > strong {\n  color: var(--dsw-alias-label-primary);\n  font-size: 14px;\n  font-weight: 500;\n}\n.pfi-empty > div {\n  max-width: 520px;\n}\n.pfi-banner {\n  display: flex;\n  gap: 8px;\n  padding: 10px 12px;\n  border-radius: var(--dsw-radius-md);\n  background: color-mix(in srgb, var(--pfi-tone) 9%, transparent);\n  color: var(--dsw-alias-label-primary);\n  font-size: 13px;\n  line-height: 20px;\n}\n.pfi-banner > .pfi-icon {\n  margin-top: 2px;\n  color: var(--pfi-tone);\n}\n.pfi-banner-text {\n  flex: 1;\n  min-width: 0;\n  overflow-wrap: anywhere;\n  white-space: pre-wrap;\n}\n.pfi-banner-text > strong {\n  display: block;\n  font-weight: 500;\n}\n.pfi-banner-actions {\n  display: flex;\n  align-self: center;\n  gap: 8px;\n  margin-block: -4px;\n}\n\n/* client/ui/overlays.css */\n.pfi-anchor {\n  display: inline-flex;\n  min-width: 0;\n}\n.pfi-floating,\n.pfi-dialog {\n  border: 0;\n  outline: 0;\n  background: var(--dsw-alias-bg-layer-2);\n  box-shadow: var(--dsw-elevation-prominent);\n  color: var(--dsw-alias-label-primary);\n  font-size: 13px;\n  font-weight: 400;\n  line-height: 20px;\n  text-align: left;\n  white-space: normal;\n}\n.pfi-floating {\n  position: fixed;\n  inset: auto;\n  max-width: calc(100vw - 24px);\n  margin: 0;\n  padding: 12px;\n  overflow: auto;\n  border-radius: var(--dsw-radius-lg);\n}\n.pfi-tooltip {\n  width: max-content;\n  max-width: min(400px, 100vw - 24px);\n  padding: 10px 12px;\n  border-radius: var(--dsw-radius-md);\n  white-space: pre-line;\n}\n.pfi-dialog {\n  max-width: calc(100vw - 32px);\n  max-height: none;\n  padding: 0;\n  border-radius: var(--dsw-radius-panel);\n}\n.pfi-dialog::backdrop {\n  background: var(--dsw-alias-bg-mask-1, rgb(0 0 0 / 30%));\n  -webkit-backdrop-filter: var(--dsw-mask-blur);\n  backdrop-filter: var(--dsw-mask-blur);\n}\n.pfi-dialog > form {\n  display: flex;\n  flex-direction: column;\n  max-height: calc(100vh - 64px);\n  padding-bottom: 20px;\n}\n.pfi-dialog > form > header {\n  display: flex;\n  align-items: center;\n  gap: 8px;\n  padding: 20px 16px 10px 24px;\n}\n.pfi-dialog > form > header h2 {\n  flex: 1;\n  margin: 0;\n  font-size: 16px;\n  font-weight: 500;\n  line-height: 24px;\n  overflow-wrap: anywhere;\n}\n.pfi-dialog > form > footer {\n  display: flex;\n  align-items: center;\n  justify-content: flex-end;\n  gap: 8px;\n  padding: 16px 24px 0;\n}\n.pfi-dialog-body {\n  display: flex;\n  flex-direction: column;\n  gap: 14px;\n  padding: 4px 24px;\n  overflow: auto;\n  overflow-wrap: anywhere;\n}\n.pfi-dialog-body > * {\n  flex-shrink: 0;\n}\n\n/* client/commit/commit.css */\n.pfi-commit-card {\n  padding: 12px 16px;\n  border: 0.5px solid var(--dsw-alias-border-l3);\n  border-radius: var(--dsw-radius-lg);\n  color: var(--dsw-alias-label-primary);\n}\n.pfi-commit-card > .pfi-inline > strong {\n  font-size: 14px;\n  font-weight: 500;\n}\n.pfi-commit-card .pfi-row {\n  gap: 4px;\n  padding: 8px 0;\n}\n.pfi-commit-body {\n  color: var(--dsw-alias-label-secondary);\n  overflow-wrap: anywhere;\n  white-space: pre-wrap;\n}\n.pfi-commit-problem {\n  max-height: 240px;\n  overflow: auto;\n}\n.pfi-commit-files {\n  display: flex;\n  flex-direction: column;\n  gap: 4px;\n  padding-left: 18px;\n}\n.pfi-commit-files .pfi-button {\n  align-self: flex-start;\n}\n.pfi-commit-counts {\n  display: inline-flex;\n  gap: 4px;\n  margin-left: 4px;\n  font-size: 12px;\n}\n.pfi-commit-counts > * {\n  text-decoration: none;\n}\n.pfi-commit-counts > ins {\n  color: var(--dsw-alias-state-success-primary);\n}\n.pfi-commit-counts > del {\n  color: var(--dsw-alias-state-error-primary);\n}\n.pfi-code-block.pfi-commit-diff {\n  max-height: 420px;\n  padding: 8px 0;\n}\n.pfi-code-block.pfi-commit-diff > div {\n  padding: 0 14px;\n}\n.pfi-code-block.pfi-commit-diff > [data-sign=\"+\"] {\n  background: color-mix(in srgb, var(--dsw-alias-state-success-primary) 14%, transparent);\n}\n.pfi-code-block.pfi-commit-diff > [data-sign=\"-\"] {\n  background: color-mix(in srgb, var(--dsw-alias-state-error-primary) 14%, transparent);\n}\n.pfi-code-block.pfi-commit-diff > :not([data-sign=\"+\"], [data-sign=\"-\"], [data-sign=\" \"]) {\n  color: var(--dsw-alias-label-tertiary);\n}\n.pfi-commit-setting {\n  width: 240px;\n}\n";
"use strict";
var __defProp = Object.defineProperty;
var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
var __getOwnPropNames = Object.getOwnPropertyNames;
var __hasOwnProp = Object.prototype.hasOwnProperty;
var __esm = (fn, res, err) => function __init() {
  if (err) throw err[0];
  try {
    return fn && (res = (0, fn[__getOwnPropNames(fn)[0]])(fn = 0)), res;
  } catch (e) {
    throw err = [e], e;
  }
};
var __export = (target, all) => {
  for (var name in all)
    __defProp(target, name, { get: all[name], enumerable: true });
};
var __copyProps = (to, from, except, desc) => {
  if (from && typeof from === "object" || typeof from === "function") {
    for (let key of __getOwnPropNames(from))
      if (!__hasOwnProp.call(to, key) && key !== except)
        __defProp(to, key, { get: () => from[key], enumerable: !(desc = __getOwnPropDesc(from, key)) || desc.enumerable });
  }
  return to;
};
var __toCommonJS = (mod) => __copyProps(__defProp({}, "__esModule", { value: true }), mod);

// client/core/feature.ts
function logFailure(what, error) {
  console.error(`prompt-file-injector: ${what} failed`, error);
}
async function startFeature(ctx, name, load) {
  try {
    const feature = await load();
    ctx.inject(feature.inject, (scoped) => {
      try {
        feature.apply(scoped);
      } catch (error) {
        logFailure(`starting ${name}`, error);
      }
    });
  } catch (error) {
    logFailure(`loading ${name}`, error);
  }
}
var init_feature = __esm({
  "client/core/feature.ts"() {
    "use strict";
  }
});

// client/core/styles.ts
var styles_exports = {};
__export(styles_exports, {
  apply: () => apply,
  inject: () => inject
});
function apply(ctx) {
  ctx.effect(() => {
    const style = document.head.appendChild(document.createElement("style"));
    style.textContent = BUNDLED_CSS;
    return () => style.remove();
  });
}
var inject;
var init_styles = __esm({
  "client/core/styles.ts"() {
    "use strict";
    inject = [];
  }
});

// client/core/store.ts
function useStore(store) {
  return (0, import_react.useSyncExternalStore)(store.subscribe, store.getSnapshot);
}
var import_react, Store;
var init_store = __esm({
  "client/core/store.ts"() {
    "use strict";
    import_react = require("react");
    Store = class {
      #value;
      #listeners = /* @__PURE__ */ new Set();
      constructor(initial) {
        this.#value = initial;
      }
      getSnapshot = () => this.#value;
      subscribe = (listener) => {
        this.#listeners.add(listener);
        return () => this.#listeners.delete(listener);
      };
      set(value) {
        this.#value = value;
        for (const listener of this.#listeners) listener();
      }
      /** Holds `read()`, now and after every change of `source`. */
      follow(source, read) {
        this.set(read());
        return source.subscribe(() => this.set(read()));
      }
    };
  }
});

// client/core/language.ts
var language_exports = {};
__export(language_exports, {
  apply: () => apply2,
  currentText: () => currentText,
  defineMessages: () => defineMessages,
  inject: () => inject2,
  useText: () => useText
});
function defineMessages(en, zh) {
  return { en, zh };
}
function useText(messages3) {
  return messages3[useStore(language)];
}
function currentText(messages3) {
  return messages3[readLanguage()];
}
function apply2(ctx) {
  const { locale } = ctx;
  readLanguage = () => locale.resolveText({ en: "en", zh: "zh" }) === "zh" ? "zh" : "en";
  ctx.effect(() => language.follow(locale, readLanguage));
}
var language, readLanguage, inject2;
var init_language = __esm({
  "client/core/language.ts"() {
    "use strict";
    init_store();
    language = new Store("en");
    readLanguage = language.getSnapshot;
    inject2 = ["locale"];
  }
});

// client/core/workspaces.ts
var workspaces_exports = {};
__export(workspaces_exports, {
  apply: () => apply3,
  inject: () => inject3,
  useWorkspaces: () => useWorkspaces
});
function useWorkspaces() {
  return useStore(workspaces);
}
function apply3(ctx) {
  const { list } = ctx.workspaces;
  ctx.effect(() => workspaces.follow(list, () => list.getSnapshot().items));
}
var workspaces, inject3;
var init_workspaces = __esm({
  "client/core/workspaces.ts"() {
    "use strict";
    init_store();
    workspaces = new Store([]);
    inject3 = ["workspaces"];
  }
});

// client/core/route.ts
async function call(method, params, signal) {
  const response = await fetch("api/prompt-file-injector/call", {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ method, params }),
    signal
  });
  if (!response.headers.get("content-type")?.includes("json")) {
    throw new CallError({ message: `dsh answered HTTP ${response.status} to ${method}.` });
  }
  const answer = await response.json();
  if (answer.error) throw new CallError(answer.error);
  return answer.result;
}
var CallError;
var init_route = __esm({
  "client/core/route.ts"() {
    "use strict";
    CallError = class extends Error {
      /** `unknown-method` when the method's row is switched off. */
      code;
      data;
      constructor(failure) {
        super(failure.message);
        this.code = failure.code;
        this.data = failure.data;
      }
    };
  }
});

// client/ui/format.ts
function classes(...names) {
  return names.filter(Boolean).join(" ");
}
var whole, tenths;
var init_format = __esm({
  "client/ui/format.ts"() {
    "use strict";
    whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
    tenths = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
  }
});

// client/ui/Icon.tsx
function Icon({ name, size = 16 }) {
  return /* @__PURE__ */ (0, import_jsx_runtime.jsx)("svg", { className: "pfi-icon", width: size, height: size, viewBox: "0 0 16 16", "aria-hidden": "true", children: /* @__PURE__ */ (0, import_jsx_runtime.jsx)("path", { d: PATHS[name] }) });
}
var import_jsx_runtime, CIRCLE, PATHS;
var init_Icon = __esm({
  "client/ui/Icon.tsx"() {
    "use strict";
    import_jsx_runtime = require("react/jsx-runtime");
    CIRCLE = "M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0Z";
    PATHS = {
      plus: "M8 3v10M3 8h10",
      close: "m4 4 8 8m0-8-8 8",
      check: "m3 8.5 3.3 3.3L13 4.5",
      up: "M8 13V3M4 7l4-4 4 4",
      down: "M8 3v10M4 9l4 4 4-4",
      chevronDown: "m4 6 4 4 4-4",
      chevronRight: "m6 4 4 4-4 4",
      trash: "M2.5 4h11M6 4V2.5h4V4M4 4l.6 9.5h6.8L12 4M6.7 6.5V11m2.6-4.5V11",
      edit: "m2.5 13.5.7-3 7.8-7.8 2.3 2.3-7.8 7.8-3 .7ZM9.5 4.2l2.3 2.3",
      refresh: "M13.3 9A5.4 5.4 0 1 1 12.5 5M13 2v3.3H9.7",
      play: "M4.5 3v10l8-5-8-5Z",
      stop: "M4 4h8v8H4Z",
      copy: "M5.5 5.5h8v8h-8ZM3 10.5h-.5v-8h8V3",
      search: "M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0Zm-1.2 3.3 3.2 3.2",
      eye: "M1.5 8S4 3.5 8 3.5 14.5 8 14.5 8 12 12.5 8 12.5 1.5 8 1.5 8ZM10 8a2 2 0 1 1-4 0 2 2 0 0 1 4 0Z",
      file: "M3.5 2h6l3 3v9h-9ZM9.5 2v3h3M6 8.5h4M6 11h4",
      folder: "M2 3.5h4.3l1.5 1.7H14v7.3H2Z",
      commit: "M10.7 8a2.7 2.7 0 1 1-5.4 0 2.7 2.7 0 0 1 5.4 0ZM1.5 8h3.8m5.4 0h3.8",
      terminal: "M2 3h12v10H2Zm2.5 3 2 2-2 2M8.5 10h3",
      sliders: "M2.5 5h5m3 0h3m-11 6h3m3 0h5M10.5 5a1.5 1.5 0 1 1-3 0 1.5 1.5 0 0 1 3 0Zm-2 6a1.5 1.5 0 1 1-3 0 1.5 1.5 0 0 1 3 0Z",
      help: `${CIRCLE}M6.3 6.5a1.7 1.7 0 1 1 2.5 1.5c-.5.3-.8.6-.8 1.2M8 11.2v.1`,
      info: `${CIRCLE}M8 7.5V11M8 5.1v.1`,
      warning: "M8 2.3 14.3 13.3H1.7ZM8 6.5v3.2M8 11.4v.1"
    };
  }
});

// client/ui/Button.tsx
function Button({ variant = "outline", size = "md", icon, className, children, ...native }) {
  return /* @__PURE__ */ (0, import_jsx_runtime2.jsxs)(
    "button",
    {
      type: "button",
      className: classes("pfi-button", className),
      "data-variant": variant,
      "data-size": size,
      ...native,
      children: [
        icon && /* @__PURE__ */ (0, import_jsx_runtime2.jsx)(Icon, { name: icon, size: size === "sm" ? 14 : 16 }),
        children
      ]
    }
  );
}
function IconButton({ icon, label, danger, className, ...native }) {
  return /* @__PURE__ */ (0, import_jsx_runtime2.jsx)(
    "button",
    {
      type: "button",
      className: classes("pfi-icon-button", className),
      "data-danger": danger || void 0,
      "aria-label": label,
      title: label,
      ...native,
      children: /* @__PURE__ */ (0, import_jsx_runtime2.jsx)(Icon, { name: icon })
    }
  );
}
var import_jsx_runtime2;
var init_Button = __esm({
  "client/ui/Button.tsx"() {
    "use strict";
    init_format();
    init_Icon();
    import_jsx_runtime2 = require("react/jsx-runtime");
  }
});

// client/ui/messages.ts
var messages;
var init_messages = __esm({
  "client/ui/messages.ts"() {
    "use strict";
    init_language();
    messages = defineMessages(
      {
        cancel: "Cancel",
        close: "Close",
        delete: "Delete",
        edit: "Edit",
        save: "Save",
        refresh: "Refresh",
        retry: "Try again",
        loading: "Loading…",
        scope: "Scope",
        global: "Global",
        about: (topic) => `About: ${topic}`,
        rowOff: "This part of the plugin is switched off. Switch it on under Components on the plugin’s page."
      },
      {
        cancel: "取消",
        close: "关闭",
        delete: "删除",
        edit: "编辑",
        save: "保存",
        refresh: "刷新",
        retry: "重试",
        loading: "加载中…",
        scope: "范围",
        global: "全局",
        about: (topic) => `说明：${topic}`,
        rowOff: "插件的这一部分已关闭。请在插件页面的“组件”中开启。"
      }
    );
  }
});

// client/ui/Banner.tsx
function Banner({ tone = "info", title, actions, children }) {
  return /* @__PURE__ */ (0, import_jsx_runtime3.jsxs)("div", { className: "pfi-banner", "data-tone": tone, role: tone === "danger" ? "alert" : "status", children: [
    /* @__PURE__ */ (0, import_jsx_runtime3.jsx)(Icon, { name: ICONS[tone] }),
    /* @__PURE__ */ (0, import_jsx_runtime3.jsxs)("div", { className: "pfi-banner-text", children: [
      title && /* @__PURE__ */ (0, import_jsx_runtime3.jsx)("strong", { children: title }),
      children
    ] }),
    actions && /* @__PURE__ */ (0, import_jsx_runtime3.jsx)("div", { className: "pfi-banner-actions", children: actions })
  ] });
}
function ErrorBanner({ error, title, onRetry }) {
  const t = useText(messages);
  if (!error) return null;
  if (error instanceof CallError && error.code === "unknown-method") return /* @__PURE__ */ (0, import_jsx_runtime3.jsx)(Banner, { tone: "neutral", children: t.rowOff });
  return /* @__PURE__ */ (0, import_jsx_runtime3.jsx)(
    Banner,
    {
      tone: "danger",
      title,
      actions: onRetry && /* @__PURE__ */ (0, import_jsx_runtime3.jsx)(Button, { size: "sm", onClick: () => onRetry(), children: t.retry }),
      children: error.message
    }
  );
}
var import_jsx_runtime3, ICONS;
var init_Banner = __esm({
  "client/ui/Banner.tsx"() {
    "use strict";
    init_language();
    init_route();
    init_Button();
    init_Icon();
    init_messages();
    import_jsx_runtime3 = require("react/jsx-runtime");
    ICONS = {
      neutral: "info",
      info: "info",
      success: "check",
      warning: "warning",
      danger: "warning"
    };
  }
});

// client/core/slots.tsx
function addToSlot(ctx, options, View) {
  const Guarded = (props) => /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(Boundary, { slot: options.name, children: /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(View, { ...props }) });
  return ctx.slots.inject(options.name, () => ctx.slots.register(options, Guarded));
}
var import_react2, import_jsx_runtime4, Boundary;
var init_slots = __esm({
  "client/core/slots.tsx"() {
    "use strict";
    import_react2 = require("react");
    init_Banner();
    init_feature();
    import_jsx_runtime4 = require("react/jsx-runtime");
    Boundary = class extends import_react2.Component {
      state = {};
      static getDerivedStateFromError(error) {
        return { error };
      }
      componentDidCatch(error) {
        logFailure(`rendering ${this.props.slot}`, error);
      }
      render() {
        return this.state.error ? /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(ErrorBanner, { error: this.state.error }) : this.props.children;
      }
    };
  }
});

// client/core/useCall.ts
function asError(thrown) {
  return thrown instanceof Error ? thrown : new Error(String(thrown));
}
function useCall(method, params, { keepPrevious = false, delayMs = 0 } = {}) {
  const request = params === null ? null : JSON.stringify([method, params]);
  const [round, setRound] = (0, import_react3.useState)(0);
  const [answer, setAnswer] = (0, import_react3.useState)();
  (0, import_react3.useEffect)(() => {
    if (request === null) return;
    const abort = new AbortController();
    const timer = setTimeout(async () => {
      const [name, values] = JSON.parse(request);
      const outcome = await call(name, values, abort.signal).then(
        (data) => ({ data }),
        (error) => ({ error: asError(error) })
      );
      if (!abort.signal.aborted) setAnswer({ request, round, ...outcome });
    }, delayMs);
    return () => {
      clearTimeout(timer);
      abort.abort();
    };
  }, [request, round, delayMs]);
  const isCurrent = answer?.request === request;
  const shown = isCurrent || keepPrevious && request !== null ? answer : void 0;
  return {
    data: shown?.data,
    error: shown?.error,
    loading: request !== null && !(isCurrent && answer.round === round),
    reload: (0, import_react3.useCallback)(() => setRound((previous) => previous + 1), [])
  };
}
function useAction() {
  const [running, setRunning] = (0, import_react3.useState)(0);
  const [error, setError] = (0, import_react3.useState)();
  const run = (0, import_react3.useCallback)(async (work) => {
    setRunning((count2) => count2 + 1);
    setError(void 0);
    try {
      await work();
      return true;
    } catch (thrown) {
      setError(asError(thrown));
      return false;
    } finally {
      setRunning((count2) => count2 - 1);
    }
  }, []);
  return { run, busy: running > 0, error, clearError: (0, import_react3.useCallback)(() => setError(void 0), []) };
}
var import_react3;
var init_useCall = __esm({
  "client/core/useCall.ts"() {
    "use strict";
    import_react3 = require("react");
    init_route();
  }
});

// client/core/index.ts
var init_core = __esm({
  "client/core/index.ts"() {
    "use strict";
    init_language();
    init_route();
    init_slots();
    init_store();
    init_useCall();
    init_workspaces();
  }
});

// client/commit/api.ts
var ROW, SESSION_PREFIX;
var init_api = __esm({
  "client/commit/api.ts"() {
    "use strict";
    ROW = "commit-agent";
    SESSION_PREFIX = "session-git-commit-";
  }
});

// client/commit/commit.css
var init_commit = __esm({
  "client/commit/commit.css"() {
  }
});

// client/ui/Badge.tsx
function Badge({ tone = "neutral", title, children }) {
  return /* @__PURE__ */ (0, import_jsx_runtime5.jsx)("span", { className: "pfi-badge", "data-tone": tone, title, children });
}
var import_jsx_runtime5;
var init_Badge = __esm({
  "client/ui/Badge.tsx"() {
    "use strict";
    import_jsx_runtime5 = require("react/jsx-runtime");
  }
});

// client/ui/Choice.tsx
function Select(props) {
  const { label, value, options, onChange, disabled, size = "md", className } = props;
  return /* @__PURE__ */ (0, import_jsx_runtime6.jsxs)("span", { className: classes("pfi-select", className), "data-size": size, children: [
    /* @__PURE__ */ (0, import_jsx_runtime6.jsx)(
      "select",
      {
        "aria-label": label,
        value: value ?? "",
        disabled,
        onChange: (event) => onChange(event.target.value),
        children: options.map((option) => /* @__PURE__ */ (0, import_jsx_runtime6.jsx)("option", { value: option.value, disabled: option.disabled, title: option.description, children: option.label }, option.value))
      }
    ),
    /* @__PURE__ */ (0, import_jsx_runtime6.jsx)(Icon, { name: "chevronDown", size: 14 })
  ] });
}
var import_react4, import_jsx_runtime6;
var init_Choice = __esm({
  "client/ui/Choice.tsx"() {
    "use strict";
    import_react4 = require("react");
    init_format();
    init_Icon();
    import_jsx_runtime6 = require("react/jsx-runtime");
  }
});

// client/ui/Dialog.tsx
function Dialog({ title, onClose, onSubmit, footer, width = 560, children }) {
  const t = useText(messages);
  const ref = (0, import_react5.useRef)(null);
  (0, import_react5.useLayoutEffect)(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector(":is(input, textarea, select, footer button):enabled")?.focus();
    return () => dialog?.close();
  }, []);
  return /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(
    "dialog",
    {
      ref,
      className: "pfi-dialog",
      style: { width },
      "aria-label": title,
      onKeyDown: (event) => {
        if (event.key !== "Escape" || event.defaultPrevented || event.nativeEvent.isComposing) return;
        if (event.target.closest("option")) return;
        event.preventDefault();
        event.stopPropagation();
        onClose();
      },
      onCancel: (event) => {
        if (event.target !== event.currentTarget) return;
        event.preventDefault();
        onClose();
      },
      children: /* @__PURE__ */ (0, import_jsx_runtime7.jsxs)(
        "form",
        {
          onSubmit: (event) => {
            event.preventDefault();
            event.stopPropagation();
            onSubmit?.();
          },
          children: [
            /* @__PURE__ */ (0, import_jsx_runtime7.jsxs)("header", { children: [
              /* @__PURE__ */ (0, import_jsx_runtime7.jsx)("h2", { children: title }),
              /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(IconButton, { icon: "close", label: t.close, onClick: onClose })
            ] }),
            /* @__PURE__ */ (0, import_jsx_runtime7.jsx)("div", { className: "pfi-dialog-body", children }),
            footer && /* @__PURE__ */ (0, import_jsx_runtime7.jsx)("footer", { children: footer })
          ]
        }
      )
    }
  );
}
var import_react5, import_jsx_runtime7;
var init_Dialog = __esm({
  "client/ui/Dialog.tsx"() {
    "use strict";
    import_react5 = require("react");
    init_language();
    init_useCall();
    init_Banner();
    init_Button();
    init_messages();
    import_jsx_runtime7 = require("react/jsx-runtime");
  }
});

// client/ui/Layout.tsx
function Stack({ gap = 12, className, ...native }) {
  return /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("div", { className: classes("pfi-stack", className), style: { gap }, ...native });
}
function Inline({ gap = 8, className, ...native }) {
  return /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("div", { className: classes("pfi-inline", className), style: { gap }, ...native });
}
function Note({ tone, children }) {
  return /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("div", { className: "pfi-note", "data-tone": tone, role: tone === "danger" ? "alert" : void 0, children });
}
function Code({ children }) {
  return /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("code", { className: "pfi-mono pfi-code", children });
}
function List({ label, children }) {
  return /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("ul", { className: "pfi-list", "aria-label": label, children });
}
function ListRow({ title, badges, description, actions, muted, children }) {
  return /* @__PURE__ */ (0, import_jsx_runtime8.jsxs)("li", { className: "pfi-row", "data-muted": muted || void 0, children: [
    /* @__PURE__ */ (0, import_jsx_runtime8.jsxs)("div", { className: "pfi-row-head", children: [
      /* @__PURE__ */ (0, import_jsx_runtime8.jsxs)("div", { className: "pfi-grow", children: [
        /* @__PURE__ */ (0, import_jsx_runtime8.jsxs)("div", { className: "pfi-row-title", children: [
          /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("span", { children: title }),
          badges
        ] }),
        description && /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(Note, { children: description })
      ] }),
      actions
    ] }),
    children
  ] });
}
function Fold({
  title,
  defaultOpen = false,
  children
}) {
  const [open, setOpen] = (0, import_react6.useState)(defaultOpen);
  return /* @__PURE__ */ (0, import_jsx_runtime8.jsxs)("div", { className: "pfi-fold", children: [
    /* @__PURE__ */ (0, import_jsx_runtime8.jsxs)("button", { type: "button", "aria-expanded": open, onClick: () => setOpen(!open), children: [
      /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(Icon, { name: open ? "chevronDown" : "chevronRight", size: 14 }),
      title
    ] }),
    open && children
  ] });
}
var import_react6, import_jsx_runtime8;
var init_Layout = __esm({
  "client/ui/Layout.tsx"() {
    "use strict";
    import_react6 = require("react");
    init_format();
    init_Icon();
    import_jsx_runtime8 = require("react/jsx-runtime");
  }
});

// client/ui/Popover.tsx
function place(panel, anchor, align) {
  const target = anchor.getBoundingClientRect();
  const below = window.innerHeight - target.bottom - GAP - MARGIN;
  const above = target.top - GAP - MARGIN;
  const opensBelow = panel.scrollHeight <= below || below >= above;
  panel.style.maxHeight = `${opensBelow ? below : above}px`;
  panel.style.top = `${opensBelow ? target.bottom + GAP : target.top - GAP - panel.offsetHeight}px`;
  const left = align === "start" ? target.left : target.right - panel.offsetWidth;
  panel.style.left = `${Math.max(MARGIN, Math.min(left, window.innerWidth - panel.offsetWidth - MARGIN))}px`;
}
function Floating({ anchor, align = "start", className, ...native }) {
  const ref = (0, import_react7.useRef)(null);
  (0, import_react7.useLayoutEffect)(() => {
    const panel = ref.current;
    if (!panel) return;
    const update = () => anchor.current && place(panel, anchor.current, align);
    panel.popover = "manual";
    panel.showPopover();
    update();
    const resizes = new ResizeObserver(() => requestAnimationFrame(update));
    resizes.observe(panel);
    window.addEventListener("scroll", update, true);
    window.addEventListener("resize", update);
    return () => {
      resizes.disconnect();
      window.removeEventListener("scroll", update, true);
      window.removeEventListener("resize", update);
    };
  }, [anchor, align]);
  return /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("div", { ref, className: classes("pfi-floating", className), ...native });
}
function Help({ topic, children }) {
  const t = useText(messages);
  const [open, setOpen] = (0, import_react7.useState)(false);
  const anchor = (0, import_react7.useRef)(null);
  const id = (0, import_react7.useId)();
  return /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)("span", { ref: anchor, className: "pfi-anchor", onMouseEnter: () => setOpen(true), onMouseLeave: () => setOpen(false), children: [
    /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(
      "button",
      {
        type: "button",
        className: "pfi-help",
        "aria-label": t.about(topic),
        "aria-describedby": open ? id : void 0,
        onClick: () => setOpen(true),
        onFocus: () => setOpen(true),
        onBlur: () => setOpen(false),
        onKeyDown: (event) => {
          if (event.key !== "Escape" || !open) return;
          event.preventDefault();
          setOpen(false);
        },
        children: /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(Icon, { name: "help", size: 14 })
      }
    ),
    open && /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(Floating, { anchor, id, role: "tooltip", className: "pfi-tooltip", children })
  ] });
}
var import_react7, import_jsx_runtime9, GAP, MARGIN;
var init_Popover = __esm({
  "client/ui/Popover.tsx"() {
    "use strict";
    import_react7 = require("react");
    init_language();
    init_format();
    init_Icon();
    init_messages();
    import_jsx_runtime9 = require("react/jsx-runtime");
    GAP = 4;
    MARGIN = 12;
  }
});

// client/ui/Field.tsx
function Caption({ label, help }) {
  return /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)("div", { className: "pfi-caption", children: [
    label,
    help && /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(Help, { topic: label, children: help })
  ] });
}
function SettingRow({ label, help, hint, children }) {
  return /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)("div", { className: "pfi-setting", children: [
    /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)("div", { className: "pfi-grow", children: [
      /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(Caption, { label, help }),
      hint && /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(Note, { children: hint })
    ] }),
    children
  ] });
}
var import_jsx_runtime10;
var init_Field = __esm({
  "client/ui/Field.tsx"() {
    "use strict";
    init_Layout();
    init_Popover();
    import_jsx_runtime10 = require("react/jsx-runtime");
  }
});

// client/ui/ScopePicker.tsx
var import_jsx_runtime11, GLOBAL, chosenId;
var init_ScopePicker = __esm({
  "client/ui/ScopePicker.tsx"() {
    "use strict";
    init_language();
    init_store();
    init_workspaces();
    init_Choice();
    init_messages();
    import_jsx_runtime11 = require("react/jsx-runtime");
    GLOBAL = "";
    chosenId = new Store(GLOBAL);
  }
});

// client/ui/TabPage.tsx
var import_jsx_runtime12;
var init_TabPage = __esm({
  "client/ui/TabPage.tsx"() {
    "use strict";
    init_language();
    init_Banner();
    init_Button();
    init_Layout();
    init_messages();
    import_jsx_runtime12 = require("react/jsx-runtime");
  }
});

// client/ui/TextField.tsx
function sharedProps({ label, value, onChange, mono, invalid }, className) {
  return {
    className: classes("pfi-input", mono && "pfi-mono", className),
    "aria-label": label,
    "aria-invalid": invalid || void 0,
    spellCheck: false,
    autoComplete: "off",
    value,
    onChange: (event) => onChange(event.target.value)
  };
}
function TextField({ label, value, onChange, mono, invalid, className, ...native }) {
  return /* @__PURE__ */ (0, import_jsx_runtime13.jsx)("input", { ...sharedProps({ label, value, onChange, mono, invalid }, className), ...native });
}
function isComposing(event) {
  return event.nativeEvent.isComposing || event.keyCode === 229;
}
function useDraft(value, onCommit) {
  const [draft, setDraft] = (0, import_react8.useState)();
  const commit = (text = draft) => {
    const refused = text !== void 0 && text !== value && onCommit(text) === false;
    setDraft(refused ? text : void 0);
  };
  const latestCommit = (0, import_react8.useRef)(commit);
  (0, import_react8.useEffect)(() => void (latestCommit.current = commit));
  (0, import_react8.useEffect)(() => () => latestCommit.current(), []);
  function onKeyDown(event) {
    if (isComposing(event)) return;
    if (event.key === "Enter") commit();
    if (event.key === "Escape" && draft !== void 0) {
      event.preventDefault();
      setDraft(void 0);
    }
  }
  return { text: draft ?? value, type: setDraft, commit, onKeyDown };
}
function DraftField({ value, onCommit, validate, ...field }) {
  const draft = useDraft(value, (text) => validate?.(text) ? false : onCommit(text));
  const problem = validate?.(draft.text);
  return /* @__PURE__ */ (0, import_jsx_runtime13.jsxs)("span", { className: "pfi-draft", children: [
    /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(
      TextField,
      {
        invalid: Boolean(problem),
        ...field,
        value: draft.text,
        onChange: draft.type,
        onBlur: () => draft.commit(),
        onKeyDown: draft.onKeyDown
      }
    ),
    problem && /* @__PURE__ */ (0, import_jsx_runtime13.jsx)("span", { className: "pfi-note", "data-tone": "danger", role: "alert", children: problem })
  ] });
}
var import_react8, import_jsx_runtime13;
var init_TextField = __esm({
  "client/ui/TextField.tsx"() {
    "use strict";
    import_react8 = require("react");
    init_format();
    import_jsx_runtime13 = require("react/jsx-runtime");
  }
});

// client/ui/index.ts
var init_ui = __esm({
  "client/ui/index.ts"() {
    "use strict";
    init_Badge();
    init_Banner();
    init_Button();
    init_Choice();
    init_Dialog();
    init_Field();
    init_format();
    init_Icon();
    init_Layout();
    init_messages();
    init_Popover();
    init_ScopePicker();
    init_TabPage();
    init_TextField();
  }
});

// client/commit/messages.ts
var count, messages2;
var init_messages2 = __esm({
  "client/commit/messages.ts"() {
    "use strict";
    init_core();
    count = (amount, noun) => `${amount} ${noun}${amount === 1 ? "" : "s"}`;
    messages2 = defineMessages(
      {
        language: "en",
        start: "Plan commits",
        startFailed: "No commit session was started",
        starting: "Starting a commit session…",
        started: "Commit session started",
        open: "Open",
        title: "Commit plan",
        about: (revision, commits, branch) => `Revision ${revision} · ${count(commits, "commit")} on ${branch ?? "a detached HEAD"}`,
        states: {
          proposed: "Not approved yet",
          approved: "Approved",
          declined: "Changes requested",
          superseded: "Replaced",
          stale: "Out of date",
          running: "Committing…",
          completed: "Committed",
          failed: "Failed",
          cancelled: "Cancelled",
          interrupted: "Interrupted"
        },
        stopped: (made, planned) => `${made} of ${count(planned, "commit")} made. Nothing was undone.`,
        stale: "The repository has changed since this plan. Nothing was committed.",
        secrets: "These files look like secrets, and are in the plan",
        notMade: "Not committed",
        differs: "Not as planned",
        files: (files) => count(files, "file"),
        kinds: { added: "new", deleted: "deleted", modified: "", renamed: "renamed" },
        excluded: (files) => `Left uncommitted: ${count(files, "file")}`,
        showMore: (left) => `Show more (${left} left)`,
        withheld: "This file looks like a secret, so its content is not shown.",
        tooLarge: "Too large to show.",
        binary: "A binary file, or one over 2 MiB.",
        noLines: "No lines change.",
        openInSidebar: "Open in the sidebar",
        steps: { publish: "Publish commit plan", review: "Review commit plan", execute: "Make commits" },
        promptLanguage: "Language",
        promptLanguageHint: "Of a new commit session’s instructions and reviews.",
        followUi: "Same as dsh",
        provider: "Provider",
        model: "Model",
        modelHint: "For new commit sessions. Leave it empty for dsh’s default."
      },
      {
        language: "zh",
        start: "规划提交",
        startFailed: "未能开始提交会话",
        starting: "正在开始提交会话…",
        started: "已开始提交会话",
        open: "打开",
        title: "提交计划",
        about: (revision, commits, branch) => `第 ${revision} 版 · ${branch ?? "游离的 HEAD"} 上的 ${commits} 个提交`,
        states: {
          proposed: "尚未批准",
          approved: "已批准",
          declined: "已要求修改",
          superseded: "已被取代",
          stale: "已过期",
          running: "正在提交…",
          completed: "已提交",
          failed: "失败",
          cancelled: "已取消",
          interrupted: "已中断"
        },
        stopped: (made, planned) => `${planned} 个提交中已完成 ${made} 个，未撤销任何内容。`,
        stale: "仓库在此计划之后已有变化，未提交任何内容。",
        secrets: "计划包含以下疑似机密的文件",
        notMade: "未提交",
        differs: "与计划不符",
        files: (files) => `${files} 个文件`,
        kinds: { added: "新增", deleted: "删除", modified: "", renamed: "重命名" },
        excluded: (files) => `不提交：${files} 个文件`,
        showMore: (left) => `显示更多（剩余 ${left}）`,
        withheld: "此文件疑似机密，不显示其内容。",
        tooLarge: "过大，无法显示。",
        binary: "二进制文件，或超过 2 MiB 的文件。",
        noLines: "没有行发生变化。",
        openInSidebar: "在侧栏中打开",
        steps: { publish: "发布提交计划", review: "审阅提交计划", execute: "创建提交" },
        promptLanguage: "语言",
        promptLanguageHint: "新提交会话的指令和审阅文档所用的语言。",
        followUi: "跟随 dsh",
        provider: "提供方",
        model: "模型",
        modelHint: "用于新的提交会话。留空则使用 dsh 的默认值。"
      }
    );
  }
});

// client/commit/start.tsx
async function openSession(ctx, sessionId) {
  await ctx.sessions.refresh();
  ctx.uiWorkspace.openSession(sessionId);
}
async function startSession(ctx, request) {
  await openSession(ctx, (await call("commit/start", request)).sessionId);
}
function StartButton({ ctx, sessionId }) {
  const t = useText(messages2);
  const action = useAction();
  const hello = useCall("commit/hello", { language: t.language });
  if (hello.error || !sessionId || sessionId.startsWith(SESSION_PREFIX)) return null;
  const start = () => action.run(() => startSession(ctx, { sessionId }));
  return /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)(import_jsx_runtime14.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(IconButton, { icon: "commit", label: t.start, disabled: action.busy, onClick: start }),
    action.error && /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Dialog, { title: t.startFailed, width: 460, onClose: action.clearError, children: /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(ErrorBanner, { error: action.error }) })
  ] });
}
var import_jsx_runtime14;
var init_start = __esm({
  "client/commit/start.tsx"() {
    "use strict";
    init_core();
    init_ui();
    init_api();
    init_messages2();
    import_jsx_runtime14 = require("react/jsx-runtime");
  }
});

// client/commit/sidebar.tsx
function offerDiffViewer({ betterSidebar }) {
  if (betterSidebar.features?.includes("planDiff")) {
    diffViewer.set(
      (diff) => betterSidebar.openTab({ type: "diff", id: diff.id, title: diff.title, diff: { kind: "proposed", ...diff } })
    );
  }
  return () => diffViewer.set(void 0);
}
function offerAction(ctx) {
  function Action({ scope, repoRoot, worktree }) {
    const t = useText(messages2);
    const action = useAction();
    const start = () => action.run(() => startSession(ctx, { sessionId: scope.sessionId, cwd: worktree ?? repoRoot }));
    return /* @__PURE__ */ (0, import_jsx_runtime15.jsxs)(import_jsx_runtime15.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(Button, { role: "menuitem", size: "sm", variant: "ghost", icon: "commit", disabled: action.busy, onClick: start, children: t.start }),
      action.error && /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(Note, { tone: "danger", children: action.error.message })
    ] });
  }
  const id = "dsh-prompt-file-injector:plan-commits";
  return ctx.betterSidebar.registerGitCommitAction?.({ id, component: Action }) ?? (() => {
  });
}
var import_jsx_runtime15, diffViewer;
var init_sidebar = __esm({
  "client/commit/sidebar.tsx"() {
    "use strict";
    init_core();
    init_ui();
    init_messages2();
    init_start();
    import_jsx_runtime15 = require("react/jsx-runtime");
    diffViewer = new Store(void 0);
  }
});

// client/commit/Diff.tsx
function useSome(items, step) {
  const t = useText(messages2);
  const [shown, setShown] = (0, import_react9.useState)(step);
  const more = items.length > shown && /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(Button, { size: "sm", variant: "ghost", onClick: () => setShown(shown * 2), children: t.showMore(items.length - shown) });
  return [items.slice(0, shown), more];
}
function LineCounts({ files }) {
  const added = files.reduce((sum, file) => sum + file.added, 0);
  const removed = files.reduce((sum, file) => sum + file.removed, 0);
  return /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)("span", { className: "pfi-commit-counts", children: [
    added > 0 && /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)("ins", { children: [
      "+",
      added
    ] }),
    removed > 0 && /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)("del", { children: [
      "−",
      removed
    ] })
  ] });
}
function Lines({ path, patch }) {
  const all = (0, import_react9.useMemo)(() => patch.slice(patch.indexOf("\n@@") + 1, -1).split("\n"), [patch]);
  const [lines, more] = useSome(all, LINES_AT_ONCE);
  return /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)(import_jsx_runtime16.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime16.jsx)("pre", { className: "pfi-mono pfi-code-block pfi-commit-diff", role: "region", "aria-label": path, tabIndex: 0, children: lines.map((line, index) => /* @__PURE__ */ (0, import_jsx_runtime16.jsx)("div", { "data-sign": line[0], children: line }, index)) }),
    more
  ] });
}
function FileDiff({ file, patch, isOpen }) {
  const t = useText(messages2);
  const title = /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)(import_jsx_runtime16.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(Code, { children: file.oldPath ? `${file.oldPath} → ${file.path}` : file.path }),
    t.kinds[file.kind] && /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(Badge, { children: t.kinds[file.kind] }),
    file.modeChange && /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(Badge, { children: file.modeChange.replace("->", "→") }),
    /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(LineCounts, { files: [file] })
  ] });
  const withoutPatch = file.secret ? t.withheld : t.tooLarge;
  const withoutLines = file.binary ? t.binary : t.noLines;
  return /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(Fold, { title, defaultOpen: isOpen, children: patch && file.added + file.removed > 0 ? /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(Lines, { path: file.path, patch }) : /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(Note, { children: patch ? withoutLines : withoutPatch }) });
}
function CommitDiff({ sessionId, revision, commit, subject, root }) {
  const t = useText(messages2);
  const common = useText(messages);
  const openInSidebar = useStore(diffViewer);
  const { data, error, loading, reload } = useCall("commit/diff", { sessionId, revision, commit });
  const all = data?.files ?? [];
  const [files, more] = useSome(all, FILES_AT_ONCE);
  const forSidebar = () => ({
    id: `${sessionId}:${revision}:${commit}`,
    title: subject,
    patch: all.map(({ patch }) => patch ?? "").join(""),
    truncated: all.some(({ patch }) => !patch),
    worktree: root
  });
  return /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)("div", { className: "pfi-commit-files", children: [
    loading && /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(Note, { children: common.loading }),
    /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(ErrorBanner, { error, onRetry: reload }),
    files.map((shown) => /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(FileDiff, { ...shown, isOpen: all.length <= FEW_FILES }, shown.file.path)),
    more,
    data && openInSidebar && /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(Button, { size: "sm", onClick: () => openInSidebar(forSidebar()), children: t.openInSidebar })
  ] });
}
var import_react9, import_jsx_runtime16, FILES_AT_ONCE, LINES_AT_ONCE, FEW_FILES;
var init_Diff = __esm({
  "client/commit/Diff.tsx"() {
    "use strict";
    import_react9 = require("react");
    init_core();
    init_ui();
    init_messages2();
    init_sidebar();
    import_jsx_runtime16 = require("react/jsx-runtime");
    FILES_AT_ONCE = 100;
    LINES_AT_ONCE = 500;
    FEW_FILES = 5;
  }
});

// client/commit/PlanCard.tsx
function PlanCard({ sessionId, revision, isLive = false }) {
  const t = useText(messages2);
  const { data, error, loading, reload } = useCall("commit/plan", { sessionId, revision });
  const plan = data?.plan;
  const shouldPoll = !loading && (isLive || plan?.state === "running");
  (0, import_react10.useEffect)(() => {
    if (!shouldPoll) return;
    const timer = setTimeout(reload, POLL_MS);
    return () => clearTimeout(timer);
  }, [shouldPoll, reload]);
  if (!plan) return /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(ErrorBanner, { error, title: t.title, onRetry: reload });
  return /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)(Stack, { className: "pfi-commit-card", role: "group", "aria-label": t.title, gap: 8, children: [
    /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)(Inline, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime17.jsx)("strong", { children: t.title }),
      /* @__PURE__ */ (0, import_jsx_runtime17.jsx)("div", { className: "pfi-grow", children: /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(Note, { children: t.about(plan.revision, plan.commits.length, plan.branch) }) }),
      /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(Badge, { tone: TONES[plan.state], children: t.states[plan.state] })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(Warnings, { plan }),
    /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(List, { children: plan.commits.map((commit, index) => /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(CommitRow, { sessionId, plan, commit, number: index + 1 }, `${plan.revision}:${index}`)) }),
    /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(Exclusions, { plan })
  ] });
}
function Warnings({ plan: { state, problem, commits, secrets } }) {
  const t = useText(messages2);
  const made = commits.filter((commit) => commit.id).length;
  return /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)(import_jsx_runtime17.Fragment, { children: [
    (state === "stale" || STOPPED.includes(state)) && /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(Banner, { tone: TONES[state], title: state === "stale" ? t.stale : t.stopped(made, commits.length), children: problem && /* @__PURE__ */ (0, import_jsx_runtime17.jsx)("div", { className: "pfi-commit-problem", children: problem }) }),
    secrets.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(Banner, { tone: "warning", title: t.secrets, children: secrets.join(", ") })
  ] });
}
function CommitRow({ sessionId, plan, commit, number }) {
  const t = useText(messages2);
  const [subject = "", ...rest] = commit.message.split("\n");
  const body = rest.join("\n").trim();
  const outcome = /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)(import_jsx_runtime17.Fragment, { children: [
    commit.differs && /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(Badge, { tone: "danger", children: t.differs }),
    commit.id ? /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(Badge, { tone: "success", title: commit.id, children: /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(Code, { children: commit.id.slice(0, 10) }) }) : STOPPED.includes(plan.state) && /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(Badge, { children: t.notMade })
  ] });
  const filesTitle = /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)(import_jsx_runtime17.Fragment, { children: [
    t.files(commit.files.length),
    /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(LineCounts, { files: commit.files })
  ] });
  return /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)(ListRow, { title: `${number}. ${subject}`, description: commit.rationale, actions: outcome, children: [
    body && /* @__PURE__ */ (0, import_jsx_runtime17.jsx)("div", { className: "pfi-commit-body", children: body }),
    /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(Fold, { title: filesTitle, children: /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(CommitDiff, { sessionId, revision: plan.revision, commit: number, subject, root: plan.root }) })
  ] });
}
function Exclusions({ plan: { excluded } }) {
  const t = useText(messages2);
  if (!excluded.length) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(Fold, { title: t.excluded(new Set(excluded.flatMap(({ paths }) => paths)).size), children: excluded.map(({ paths, reason }, index) => /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)("div", { className: "pfi-commit-files", children: [
    /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(Code, { children: paths.join(", ") }),
    /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(Note, { children: reason })
  ] }, index)) });
}
var import_react10, import_jsx_runtime17, POLL_MS, STOPPED, TONES;
var init_PlanCard = __esm({
  "client/commit/PlanCard.tsx"() {
    "use strict";
    import_react10 = require("react");
    init_core();
    init_ui();
    init_Diff();
    init_messages2();
    import_jsx_runtime17 = require("react/jsx-runtime");
    POLL_MS = 1e3;
    STOPPED = ["failed", "cancelled", "interrupted"];
    TONES = {
      proposed: "info",
      approved: "info",
      declined: "warning",
      superseded: "neutral",
      stale: "warning",
      running: "info",
      completed: "success",
      failed: "danger",
      cancelled: "warning",
      interrupted: "warning"
    };
  }
});

// client/commit/conversation.tsx
function toolView(step) {
  return function ToolView({ sessionId, phase, block }) {
    const t = useText(messages2);
    const isLive = phase === "start" && step !== "publish";
    const { sessionId: owner = sessionId, revision } = block.meta ?? {};
    return /* @__PURE__ */ (0, import_jsx_runtime18.jsxs)(Fold, { title: t.steps[step], defaultOpen: isLive || block.isError, children: [
      block.isError && /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(Banner, { tone: "danger", children: block.content?.map(({ text }) => text).join("\n") }),
      (isLive || revision) && /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(PlanCard, { sessionId: owner, revision, isLive })
    ] }, phase);
  };
}
function LatestPlan({ sessionId, turn, useChat }) {
  const isLast = useChat((chat) => chat.timeline.turnOrder.at(-1) === turn.turn);
  return isLast && sessionId.startsWith(SESSION_PREFIX) ? /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(PlanCard, { sessionId }) : null;
}
function startedSession(outcome) {
  return outcome.kind === "success" ? outcome.text?.split(" ").find((word) => word.startsWith(SESSION_PREFIX)) : void 0;
}
function CommandRow({ node: { outcome }, open }) {
  const t = useText(messages2);
  if (!outcome) return /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(Note, { children: t.starting });
  const sessionId = startedSession(outcome);
  if (!sessionId) return /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(Banner, { tone: "danger", children: outcome.text });
  return /* @__PURE__ */ (0, import_jsx_runtime18.jsxs)(Inline, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(Note, { children: t.started }),
    /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(Button, { size: "sm", onClick: () => open(sessionId), children: t.open })
  ] });
}
var import_jsx_runtime18;
var init_conversation = __esm({
  "client/commit/conversation.tsx"() {
    "use strict";
    init_core();
    init_ui();
    init_api();
    init_messages2();
    init_PlanCard();
    import_jsx_runtime18 = require("react/jsx-runtime");
  }
});

// client/commit/Settings.tsx
function Settings({ ctx, view, form }) {
  const t = useText(messages2);
  const action = useAction();
  if (view !== "page" || !form?.state.value) return null;
  const { value: config, writable } = form.state;
  const save = (path, value) => action.run(async () => {
    const operation = value ? { op: "set", path, value } : { op: "unset", path };
    const answer = await ctx.remote.settings.mutate(ROW, [operation], void 0);
    if (!answer.ok) throw new Error(answer.error.message);
  });
  const languages = [
    { value: "follow-ui", label: t.followUi },
    { value: "en", label: "English" },
    { value: "zh", label: "中文" }
  ];
  return /* @__PURE__ */ (0, import_jsx_runtime19.jsxs)("div", { children: [
    /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(ErrorBanner, { error: action.error }),
    /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(SettingRow, { label: t.promptLanguage, hint: t.promptLanguageHint, children: /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(
      Select,
      {
        label: t.promptLanguage,
        value: config.promptLanguage ?? "follow-ui",
        options: languages,
        disabled: !writable,
        onChange: (value) => save(["promptLanguage"], value)
      }
    ) }),
    ["provider", "model"].map((field) => /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(SettingRow, { label: t[field], hint: t.modelHint, children: /* @__PURE__ */ (0, import_jsx_runtime19.jsx)("div", { className: "pfi-commit-setting", children: /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(
      DraftField,
      {
        mono: true,
        label: t[field],
        value: config.defaultModel?.[field] ?? "",
        disabled: !writable,
        onCommit: (text) => void save(["defaultModel", field], text.trim())
      }
    ) }) }, field))
  ] });
}
var import_jsx_runtime19;
var init_Settings = __esm({
  "client/commit/Settings.tsx"() {
    "use strict";
    init_core();
    init_ui();
    init_api();
    init_messages2();
    import_jsx_runtime19 = require("react/jsx-runtime");
  }
});

// client/commit/index.tsx
var commit_exports = {};
__export(commit_exports, {
  apply: () => apply4,
  inject: () => inject4
});
function apply4(ctx) {
  const open = (sessionId) => void openSession(ctx, sessionId).catch((error) => logFailure("opening a commit session", error));
  function register() {
    const disposers = [
      addToSlot(ctx, { name: "conversation.input.left", id: ROW, order: 60 }, (props) => /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(StartButton, { ctx, sessionId: props.sessionId })),
      addToSlot(ctx, { name: "conversation.chat.turnTail", id: ROW }, LatestPlan),
      addToSlot(ctx, { name: "tool.call.toolview", key: "commit_agent_publish_plan" }, toolView("publish")),
      addToSlot(ctx, { name: "tool.call.toolview", key: "commit_agent_request_approval" }, toolView("review")),
      addToSlot(ctx, { name: "tool.call.toolview", key: "commit_agent_execute_plan" }, toolView("execute")),
      addToSlot(
        ctx,
        { name: "conversation.chat.commandview", key: COMMAND },
        ({ node }) => /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(CommandRow, { node, open })
      ),
      addToSlot(ctx, { name: "plugins.row.config", key: `dsh-prompt-file-injector#${ROW}` }, (props) => /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(Settings, { ctx, ...props })),
      // Fires only in the tab where the command was typed.
      ctx.on("command/executed", (_from, name, result) => {
        const started = name === COMMAND && startedSession(result);
        if (started) open(started);
      })
    ];
    return () => disposers.forEach((dispose) => dispose());
  }
  ctx.effect(() => ctx.configForms.whileServed([ROW], register));
  ctx.inject(["betterSidebar"], (scoped) => {
    scoped.effect(() => offerDiffViewer(scoped));
    scoped.effect(() => ctx.configForms.whileServed([ROW], () => offerAction(scoped)));
  });
}
var import_jsx_runtime20, COMMAND, inject4;
var init_commit2 = __esm({
  "client/commit/index.tsx"() {
    "use strict";
    init_core();
    init_feature();
    init_api();
    init_commit();
    init_conversation();
    init_Settings();
    init_sidebar();
    init_start();
    import_jsx_runtime20 = require("react/jsx-runtime");
    COMMAND = "plan-commits";
    inject4 = ["slots", "configForms", "sessions", "uiWorkspace", "remote", "remote.settings"];
  }
});

// client/index.tsx
var index_exports = {};
__export(index_exports, {
  apply: () => apply5
});
module.exports = __toCommonJS(index_exports);
init_feature();
var FEATURES = {
  styles: () => Promise.resolve().then(() => (init_styles(), styles_exports)),
  language: () => Promise.resolve().then(() => (init_language(), language_exports)),
  workspaces: () => Promise.resolve().then(() => (init_workspaces(), workspaces_exports)),
  commit: () => Promise.resolve().then(() => (init_commit2(), commit_exports))
};
function apply5(ctx) {
  for (const [name, load] of Object.entries(FEATURES)) void startFeature(ctx, name, load);
}

return module.exports;
} });
