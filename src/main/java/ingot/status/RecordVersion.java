package ingot.status;

/**
 * The version of a record. Versions are ordered by the epoch of the daemon that wrote them, and then by one counter
 * that all records of the fleet share.
 */
public record RecordVersion(long epoch, long sequence) {
    public boolean after(RecordVersion other) {
        return epoch != other.epoch ? epoch > other.epoch : sequence > other.sequence;
    }
}
