fn main() -> std::process::ExitCode {
    dsh_sidecar::cli::main()
}
