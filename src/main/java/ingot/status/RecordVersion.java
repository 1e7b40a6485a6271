package ingot.status;

/** Orders records: by the owner that wrote them, then by one counter that runs through the whole fleet. */
public record RecordVersion(long epoch, long sequence) {
    public boolean after(RecordVersion other) {
        return epoch != other.epoch ? epoch > other.epoch : sequence > other.sequence;
    }
}
