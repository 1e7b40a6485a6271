package ingot.status.file;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import ingot.status.FleetStatus;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The file {@code status/fleet.yaml}, which has the status of the whole fleet and says which daemon owns it.
 *
 * @param owner the id of the data directory whose daemon may act
 * @param forgotten the boot MACs and the machines of the hosts whose records were dropped. Of a host that was forgotten without being
 *     erased, it also has the names and the BMC address
 * @param mayHideTakeovers whether a daemon found no records, and some file has been unreadable ever since
 */
public record FleetFile(
        String owner,
        long epoch,
        Confirmations confirmations,
        List<String> forgotten,
        boolean mayHideTakeovers,
        FleetStatus status) {
    public static final String PATH = "status/fleet.yaml";

    /**
     * The state that makes each confirmation work only once.
     *
     * @param id a random value that goes into every digest. It is replaced after a confirmation has been seen, as soon
     *     as no step is held
     * @param seen the digests of the confirmations that the daemon has already seen, and that confirm nothing more
     */
    public record Confirmations(String id, List<String> seen) {}

    record Metadata(
            String name,
            int formatVersion,
            @Nullable String owner,
            long epoch,
            @Nullable Confirmations confirmations,

            @JsonInclude(JsonInclude.Include.NON_EMPTY) @Nullable
            List<String> forgotten,

            @Nullable Boolean mayHideTakeovers) {}

    record Document(
            String apiVersion,
            String kind,
            @Nullable Metadata metadata,
            @Nullable FleetStatus status) {}

    /** The file as it was read. It is {@code tooNew} if a later release wrote it in a format that this one lacks. */
    public record Found(FleetFile file, boolean verified, boolean tooNew) {}

    public FleetFile forgetting(Collection<String> traces) {
        List<String> all = Stream.concat(forgotten.stream(), traces.stream())
                .distinct()
                .sorted()
                .toList();
        return new FleetFile(owner, epoch, confirmations, all, mayHideTakeovers, status);
    }

    public String render(RecordSignature signature) {
        Metadata metadata = new Metadata(
                "fleet", HostFile.FORMAT, owner, epoch, confirmations, forgotten, mayHideTakeovers ? true : null);
        return signature.sign(StatusYaml.write(new Document("ingot/v1", "FleetStatus", metadata, status)));
    }

    /** Returns the file that the text contains, or null if the text is unreadable or names no owner. */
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
                requireNonNullElse(metadata.mayHideTakeovers(), false),
                requireNonNullElse(document.status(), FleetStatus.NONE));
        return new Found(file, signature.verifies(text), metadata.formatVersion() > HostFile.FORMAT);
    }
}
