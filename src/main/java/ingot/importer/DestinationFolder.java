package ingot.importer;

import ingot.fleet.DesiredState;
import ingot.fleet.read.FleetReader;
import ingot.fleet.read.ForeignYaml;
import ingot.fleet.source.SourceFile;
import ingot.fleet.syntax.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * The fleet's folder that the hosts are imported into, as it is before the import.
 *
 * @param fleet the folder's Fleet document, if it has one
 * @param hosts the folder's Host documents, valid or not
 */
record DestinationFolder(
        SortedMap<String, SourceFile> files,
        DesiredState state,
        @Nullable YamlWalker fleet,
        List<YamlWalker> hosts) {
    static DestinationFolder of(SortedMap<String, SourceFile> files) {
        List<YamlWalker> ours = ours(files);
        List<YamlWalker> fleets = ofKind("Fleet", ours);
        return new DestinationFolder(
                files, FleetReader.read(files), fleets.isEmpty() ? null : fleets.get(0), ofKind("Host", ours));
    }

    private static List<YamlWalker> ours(SortedMap<String, SourceFile> files) {
        List<YamlWalker> ours = new ArrayList<>();
        files.forEach((path, file) -> {
            if (!path.matches("(?i).*\\.ya?ml") || path.startsWith("status/")) return;
            for (Node node : documents(path, file)) {
                YamlWalker document = new YamlWalker(path, node);
                if (document.text("apiVersion").equals("ingot/v1")) ours.add(document);
            }
        });
        return ours;
    }

    private static List<YamlWalker> ofKind(String kind, List<YamlWalker> documents) {
        return documents.stream()
                .filter(document -> document.text("kind").equals(kind))
                .toList();
    }

    private static List<Node> documents(String path, SourceFile file) {
        try {
            return ForeignYaml.documents(path, ForeignYaml.text(file), problem -> {});
        } catch (ForeignYaml.Unfit e) {
            return List.of();
        }
    }

    boolean hasDefault(String field) {
        return fleet != null && fleet.at("spec", "hostDefaults", field).present();
    }

    List<YamlWalker> networks() {
        return fleet == null ? List.of() : fleet.at("spec", "networks").items();
    }
}
