package ingot.cli.keys;

import ingot.cli.CommandError;
import ingot.cli.repo.DocumentEdit;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;

/** Puts a certificate's fingerprint into the text of a Host's document. */
final class BmcPinEdit {
    private BmcPinEdit() {}

    static DocumentEdit pin(DocumentEdit document, String fingerprint) {
        String quoted = '"' + fingerprint + '"';
        String field = "fingerprint: " + quoted;
        NodeTuple bmc = DocumentEdit.section(document.spec().getValueNode(), "bmc");
        NodeTuple tls = DocumentEdit.own(bmc.getValueNode(), "tls");
        if (tls == null) return document.add(bmc, "tls: {" + field + "}", List.of("tls:", field));
        Node section = tls.getValueNode();
        NodeTuple old = Stream.of("fingerprint", "ca", "insecure")
                .map(key -> DocumentEdit.own(section, key))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        if (old != null) return document.replace(old.getValueNode(), quoted).replace(old.getKeyNode(), "fingerprint");
        if (section instanceof MappingNode merged && !merged.getValue().isEmpty())
            throw CommandError.problem("the host's bmc.tls is merged from an anchor");
        return document.replace(section, "{" + field + "}");
    }
}
