package ingot.boot.image;

import java.nio.ByteBuffer;

/** The header fields that are needed to read a qcow2 image. {@link #parse} checks every number. */
record Qcow2Header(int version, int clusterBits, long size, long l1Offset, boolean zstd, boolean extendedL2) {
    private static final int V2_BYTES = 72;
    private static final int V3_BYTES = 104;
    private static final long CORRUPT = 2;
    private static final long DATA_FILE = 4;
    private static final long COMPRESSION_TYPE = 8;
    private static final long EXTENDED_L2 = 16;
    /**
     * The four features above and the dirty bit. That bit only makes the reference counts unreliable, and ingot doesn't
     * read them.
     */
    private static final long KNOWN_FEATURES = 31;

    static Qcow2Header parse(byte[] head) throws UnusableImage {
        ByteBuffer bytes = ByteBuffer.wrap(head);
        if (head.length < V2_BYTES) throw corrupt("its header is cut short");
        int version = bytes.getInt(4);
        if (version != 2 && version != 3)
            throw new UnusableImage("is a qcow of version " + Integer.toUnsignedString(version) + ", not 2 or 3");
        if (version == 3 && head.length <= V3_BYTES) throw corrupt("its header is cut short");
        if (bytes.getLong(8) != 0) throw partial("a backing file");
        if (bytes.getInt(32) != 0) throw new UnusableImage("is an encrypted qcow2");

        long features = version == 3 ? bytes.getLong(72) : 0;
        if ((features & DATA_FILE) != 0) throw partial("a data file");
        if ((features & CORRUPT) != 0) throw corrupt("QEMU has marked it so");
        int compression = version == 3 && bytes.getInt(100) > V3_BYTES ? head[V3_BYTES] : 0;
        if ((features & ~KNOWN_FEATURES) != 0 || (compression != 0 && compression != 1))
            throw new UnusableImage("is a qcow2 with a feature that ingot does not know");
        if (((features & COMPRESSION_TYPE) != 0) != (compression != 0))
            throw corrupt("its header names two kinds of compression");

        var header = new Qcow2Header(
                version,
                bytes.getInt(20),
                bytes.getLong(24),
                bytes.getLong(40),
                compression == 1,
                (features & EXTENDED_L2) != 0);
        if (header.clusterBits < (header.extendedL2 ? 14 : 9) || header.clusterBits > 21)
            throw corrupt("its cluster size is out of range");
        if (header.size == 0) throw new UnusableImage("is a qcow2 of an empty disk");
        if (header.size < 0 || header.size > Conversion.MAX_BYTES) throw Conversion.tooLarge();
        if (Integer.toUnsignedLong(bytes.getInt(36)) < header.tables()) throw corrupt("its L1 table is too short");
        if (header.l1Offset <= 0 || header.l1Offset % header.clusterBytes() != 0)
            throw corrupt("its L1 table is misplaced");
        return header;
    }

    int clusterBytes() {
        return 1 << clusterBits;
    }

    /** Returns how many bytes of the disk one L2 table maps. */
    long tableSpan() {
        return (long) clusterBytes() / (extendedL2 ? 16 : 8) * clusterBytes();
    }

    long tables() {
        return (size + tableSpan() - 1) / tableSpan();
    }

    static UnusableImage corrupt(String why) {
        return new UnusableImage("is a corrupt qcow2: " + why);
    }

    private static UnusableImage partial(String other) {
        return new UnusableImage("is a qcow2 that names " + other + ": make it whole with qemu-img convert");
    }
}
