package ingot.cli.repo;

import ingot.cli.BaseCommand;
import ingot.fleet.kinds.JsonSchema;
import picocli.CommandLine.Command;

/** {@code ingot schema} prints the JSON Schema of the repository's documents. */
@Command(name = "schema", description = "Print the JSON Schema of the repository's documents, for editors.")
public final class SchemaCommand extends BaseCommand {
    @Override
    public Integer call() {
        out().println(JsonSchema.ofAllKinds().toPrettyString());
        return FINE;
    }
}
