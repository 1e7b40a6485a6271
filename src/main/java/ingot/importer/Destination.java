package ingot.importer;

import ingot.fleet.DesiredState;
import ingot.fleet.FleetReader;
import ingot.fleet.Foreign;
import ingot.fleet.Node;
import ingot.fleet.SourceFile;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * The folder that the hosts go to, as it is before the import.
 *
 * @param fleet its Fleet document, if it has one
 */
record Destination(
        SortedMap<String, SourceFile> files,
        DesiredState state,
        @Nullable Tree fleet) {
    static Destination of(SortedMap<String, SourceFile> files) {
        return new Destination(files, FleetReader.read(files), fleet(files));
    }

    private static @Nullable Tree fleet(SortedMap<String, SourceFile> files) {
        for (Map.Entry<String, SourceFile> file : files.entrySet()) {
            String path = file.getKey();
            if (!path.matches("(?i).*\\.ya?ml") || path.startsWith("status/")) continue;
            for (Node node : documents(path, file.getValue())) {
                Tree document = new Tree(path, node);
                if (document.text("kind").equals("Fleet")
                        && document.text("apiVersion").equals("ingot/v1")) return document;
            }
        }
        return null;
    }

    private static List<Node> documents(String path, SourceFile file) {
        try {
            return Foreign.documents(path, Foreign.text(file), problem -> {});
        } catch (Foreign.Unfit e) {
            return List.of();
        }
    }

    boolean hasDefault(String field) {
        return fleet != null && fleet.at("spec", "hostDefaults", field).present();
    }

    List<Tree> networks() {
        return fleet == null ? List.of() : fleet.at("spec", "networks").items();
    }
}
