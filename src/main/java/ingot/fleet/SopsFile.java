package ingot.fleet;

import java.util.List;

/**
 * The documents that one SOPS message authentication code (MAC) covers, still encrypted.
 *
 * @param dataKeys the key of the values, encrypted once for each recipient as an armored age file
 */
public record SopsFile(
        List<String> dataKeys, String lastModified, String mac, boolean macOnlyEncrypted, List<Value> values) {

    @Override
    public String toString() {
        return "SopsFile[hidden]";
    }

    /**
     * One scalar of a document. If it is not encrypted, {@code text} is spelt as SOPS hashes it for the MAC.
     *
     * @param document the index of its document among those that the MAC covers, counted from 0
     * @param path the keys that lead to it. List indexes are left out
     */
    public record Value(int document, List<String> path, String text, boolean encrypted) {
        @Override
        public String toString() {
            return "Value[hidden]";
        }
    }
}
