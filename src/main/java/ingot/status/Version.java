package ingot.status;

/** Orders records: by the owner that wrote them, then by one counter that runs through the whole fleet. */
public record Version(long epoch, long sequence) {
    public boolean after(Version other) {
        return epoch != other.epoch ? epoch > other.epoch : sequence > other.sequence;
    }
}
