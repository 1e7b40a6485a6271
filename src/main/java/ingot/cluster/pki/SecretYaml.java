package ingot.cluster.pki;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator.Feature;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import ingot.cluster.ClusterException;

/**
 * Reads and writes YAML that contains private keys. The parser's error messages quote their input, so they are never
 * passed on.
 */
final class SecretYaml {
    private static final YAMLMapper MAPPER = YAMLMapper.builder()
            .enable(Feature.LITERAL_BLOCK_STYLE)
            .disable(Feature.WRITE_DOC_START_MARKER, Feature.SPLIT_LINES)
            .build();

    private SecretYaml() {}

    static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    static JsonNode read(String text, String what) {
        try {
            return MAPPER.readTree(text.replace("\uFEFF", ""));
        } catch (JsonProcessingException e) {
            String line =
                    e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr();
            throw new ClusterException(what + " is not valid YAML" + line + ".");
        }
    }

    static String write(JsonNode document) {
        try {
            return MAPPER.writeValueAsString(document);
        } catch (JsonProcessingException e) {
            throw new IllegalStateException(e);
        }
    }
}
