package ingot.fleet;

/** Source files that are held in memory. */
public final class SourceFiles {
    private SourceFiles() {}

    public static SourceFile of(byte[] bytes) {
        byte[] content = bytes.clone();
        return new SourceFile() {
            @Override
            public String id() {
                return Digests.sha256(content);
            }

            @Override
            public long size() {
                return content.length;
            }

            @Override
            public boolean link() {
                return false;
            }

            @Override
            public byte[] bytes() {
                return content.clone();
            }
        };
    }
}
