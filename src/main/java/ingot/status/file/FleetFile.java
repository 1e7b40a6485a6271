package ingot.status.file;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import ingot.status.FleetStatus;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code status/fleet.yaml}.
 *
 * @param owner the id of the data directory that may act
 * @param forgotten the boot MACs of the retired hosts whose records were dropped
 */
public record FleetFile(
        String owner, long epoch, Confirmations confirmations, List<String> forgotten, FleetStatus status) {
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
            @Nullable Confirmations confirmations,

            @JsonInclude(JsonInclude.Include.NON_EMPTY) @Nullable
            List<String> forgotten) {}

    record Document(
            String apiVersion,
            String kind,
            @Nullable Metadata metadata,
            @Nullable FleetStatus status) {}

    /** A file as found; {@code tooNew} if a later release wrote it in a format that this one lacks. */
    public record Found(FleetFile file, boolean verified, boolean tooNew) {}

    public FleetFile forgetting(Collection<String> macs) {
        List<String> all = Stream.concat(forgotten.stream(), macs.stream())
                .distinct()
                .sorted()
                .toList();
        return new FleetFile(owner, epoch, confirmations, all, status);
    }

    public String render(RecordSignature signature) {
        Metadata metadata = new Metadata("fleet", HostFile.FORMAT, owner, epoch, confirmations, forgotten);
        return signature.onto(StatusYaml.write(new Document("ingot/v1", "FleetStatus", metadata, status)));
    }

    /** Absent if the text doesn't say who owns the fleet. */
    public static @Nullable Found read(String text, RecordSignature signature) {
        Document document = StatusYaml.read(text, Document.class);
        if (document == null) return null;
        Metadata metadata = document.metadata();
        if (metadata == null || metadata.owner() == null) return null;
        FleetFile file = new FleetFile(
                metadata.owner(),
                metadata.epoch(),
                requireNonNullElse(metadata.confirmations(), new Confirmations("", List.of())),
                requireNonNullElse(metadata.forgotten(), List.of()),
                requireNonNullElse(document.status(), FleetStatus.NONE));
        return new Found(file, signature.holds(text), metadata.formatVersion() > HostFile.FORMAT);
    }
}
