//! The command: its arguments, the terminal, signals and exit statuses.

mod arguments;
pub mod console;
mod examples;
pub mod files;
mod merge;
pub mod monitor;
pub mod printer;
mod ranges;
mod records;
mod repl;
mod run;
mod test;
mod tools;

use std::process::ExitCode;

use clap::CommandFactory;
use include_dir::Dir;

use arguments::{Arguments, Command, LongSearch};
use console::Console;

use crate::base::fault::Mistake;

/// Does what the arguments of the process ask.
pub fn command(examples: &'static Dir<'static>) -> ExitCode {
    let arguments = Arguments::read();
    let mut console = Console::new();
    monitor::catch_signals();
    if let Err(mistake) = dispatch(arguments, examples, &mut console) {
        console.mistake(&mistake);
    }
    console.flush();
    ExitCode::from(console.status().code())
}

fn dispatch(
    arguments: Arguments,
    bundled: &'static Dir,
    console: &mut Console,
) -> Result<(), Mistake> {
    let Arguments { command, file, run, long } = arguments;
    let implied = || match file {
        Some(file) => Command::Run { file, run, long },
        None => Command::Repl { file, run },
    };
    match command.unwrap_or_else(implied) {
        Command::Run { file, run, long } => {
            let source = files::read(&file)
                .map_err(|mistake| examples::suggested(mistake, &file, bundled))?;
            run::run(&source, run.options()?, &long, run.output.printer(&file)?, console)
        }
        Command::Merge { files, output, limits } => {
            let (source, options) = merge::joined(&files, limits.options())?;
            run::run(
                &source,
                options,
                &LongSearch::default(),
                output.printer(source.name.as_ref())?,
                console,
            )
        }
        Command::Repl { file, run } => {
            let printer = run.output.printer(file.as_deref().unwrap_or("-".as_ref()))?;
            repl::repl(file.as_deref(), run.options()?, printer, console)
        }
        Command::Test { paths, limits } => test::test(&paths, &limits.options(), console),
        Command::Check { files, json } => tools::check(&files, json, console),
        Command::Explain { file, dot, json, choice } => {
            run::explain(
                files::read(&file)?,
                choice.applied_to(Default::default())?,
                dot,
                json,
                console,
            );
            Ok(())
        }
        Command::Fmt { files, check } => tools::format(&files, check, console),
        Command::Examples { name } => examples::show(name.as_deref(), bundled, console),
        Command::Doc { name, markdown } => tools::doc(name.as_deref(), markdown, console),
        Command::Completions { shell } => {
            console.verbatim(|out| {
                // The generator panics if it can't write, so it is not given the pipe.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Arguments::command(), "puz", &mut script);
                out.write_all(&script)
            });
            Ok(())
        }
        Command::Man => {
            console.verbatim(|out| clap_mangen::Man::new(Arguments::command()).render(out));
            Ok(())
        }
    }
}
