fn main() -> std::process::ExitCode {
    inrect_cli::run(std::env::args_os()).into()
}
