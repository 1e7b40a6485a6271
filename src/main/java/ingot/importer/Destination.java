package ingot.importer;

import ingot.fleet.DesiredState;
import ingot.fleet.FleetReader;
import ingot.fleet.Foreign;
import ingot.fleet.Node;
import ingot.fleet.SourceFile;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * The folder that the hosts go to, as it is before the import.
 *
 * @param fleet its Fleet document, if it has one
 * @param hosts its Host documents, valid or not
 */
record Destination(
        SortedMap<String, SourceFile> files,
        DesiredState state,
        @Nullable Tree fleet,
        List<Tree> hosts) {
    static Destination of(SortedMap<String, SourceFile> files) {
        List<Tree> ours = ours(files);
        List<Tree> fleets = ofKind("Fleet", ours);
        return new Destination(
                files, FleetReader.read(files), fleets.isEmpty() ? null : fleets.get(0), ofKind("Host", ours));
    }

    private static List<Tree> ours(SortedMap<String, SourceFile> files) {
        List<Tree> ours = new ArrayList<>();
        files.forEach((path, file) -> {
            if (!path.matches("(?i).*\\.ya?ml") || path.startsWith("status/")) return;
            for (Node node : documents(path, file)) {
                Tree document = new Tree(path, node);
                if (document.text("apiVersion").equals("ingot/v1")) ours.add(document);
            }
        });
        return ours;
    }

    private static List<Tree> ofKind(String kind, List<Tree> documents) {
        return documents.stream()
                .filter(document -> document.text("kind").equals(kind))
                .toList();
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
