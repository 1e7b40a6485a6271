package ingot.fleet;

import java.util.List;

/**
 * The documents that one SOPS MAC covers, still encrypted.
 *
 * @param dataKeys the file's key, as an armored age file for each recipient
 */
public record SopsFile(
        List<String> dataKeys, String lastModified, String mac, boolean macOnlyEncrypted, List<Value> values) {

    @Override
    public String toString() {
        return "SopsFile[hidden]";
    }

    /**
     * A scalar. One that is not encrypted is spelt as the MAC takes it.
     *
     * @param document counted from 0, among these documents
     * @param path the keys above it; a list adds none
     */
    public record Value(int document, List<String> path, String text, boolean encrypted) {
        @Override
        public String toString() {
            return "Value[hidden]";
        }
    }
}
