package ingot.fleet.source;

import ingot.fleet.Digests;

/** Makes {@link SourceFile}s from bytes in memory, or by wrapping another. */
public final class SourceFiles {
    private SourceFiles() {}

    public static SourceFile decisionsOnly(SourceFile file) {
        return new DecisionsOnly(file);
    }

    private record DecisionsOnly(SourceFile file) implements SourceFile {
        /** The id differs from the wrapped file's, because the same text is read differently on the watched branch. */
        @Override
        public String id() {
            return "decisions " + file.id();
        }

        @Override
        public long size() {
            return file.size();
        }

        @Override
        public boolean link() {
            return file.link();
        }

        @Override
        public byte[] bytes() {
            return file.bytes();
        }

        @Override
        public boolean decisionsOnly() {
            return true;
        }
    }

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
