package ingot.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code ingot completion} prints a script that completes commands and flags in bash and zsh. */
@Command(name = "completion", description = "Print a completion script. Load it with: source <(ingot completion)")
final class CompletionCommand extends BaseCommand {
    enum Shell {
        BASH,
        ZSH
    }

    @Parameters(paramLabel = "SHELL", arity = "0..1", description = "bash or zsh; one script serves both.")
    Shell shell = Shell.BASH;

    @Override
    public Integer call() {
        out().println(AutoComplete.bash("ingot", Main.commandLine()));
        return FINE;
    }
}
