package ingot.status;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code status/fleet.yaml}.
 *
 * @param owner the id of the data directory that may act
 */
public record FleetFile(String owner, long epoch, Confirmations confirmations, FleetStatus status) {
    public static final String PATH = "status/fleet.yaml";

    /**
     * What makes a confirmation work once.
     *
     * @param id random; it goes into every digest, and changes whenever a confirmation has been seen
     * @param seen the digests of the confirmations in the repository at that time
     */
    public record Confirmations(String id, List<String> seen) {}

    record Metadata(
            String name,
            int formatVersion,
            @Nullable String owner,
            long epoch,
            @Nullable Confirmations confirmations) {}

    record Document(
            String apiVersion,
            String kind,
            @Nullable Metadata metadata,
            @Nullable FleetStatus status) {}

    /** A file as found; {@code tooNew} if a later release wrote it in a format that this one lacks. */
    public record Found(FleetFile file, boolean verified, boolean tooNew) {}

    public String render(Seal seal) {
        Metadata metadata = new Metadata("fleet", HostFile.FORMAT, owner, epoch, confirmations);
        return seal.onto(Yaml.write(new Document("ingot/v1", "FleetStatus", metadata, status)));
    }

    /** Absent if the text doesn't say who owns the fleet. */
    public static @Nullable Found read(String text, Seal seal) {
        Document document = Yaml.read(text, Document.class);
        if (document == null) return null;
        Metadata metadata = document.metadata();
        if (metadata == null || metadata.owner() == null) return null;
        FleetFile file = new FleetFile(
                metadata.owner(),
                metadata.epoch(),
                requireNonNullElse(metadata.confirmations(), new Confirmations("", List.of())),
                requireNonNullElse(document.status(), FleetStatus.NONE));
        return new Found(file, seal.holds(text), metadata.formatVersion() > HostFile.FORMAT);
    }
}
