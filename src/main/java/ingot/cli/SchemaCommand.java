package ingot.cli;

import ingot.fleet.JsonSchema;
import picocli.CommandLine.Command;

@Command(name = "schema", description = "Print the JSON Schema of the repository's documents, for editors.")
final class SchemaCommand extends Printing {
    @Override
    public Integer call() {
        out().println(JsonSchema.ofAllKinds().toPrettyString());
        return FINE;
    }
}
