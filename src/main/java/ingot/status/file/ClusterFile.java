package ingot.status.file;

import ingot.fleet.Digests;
import ingot.status.RecordVersion;
import ingot.status.cluster.ClusterDraft;
import ingot.status.cluster.ClusterRecord;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A cluster's status file, and the file with its encrypted PKI. The status file contains the PKI's digest, so its
 * signature covers both.
 *
 * @param pki null unless ingot made the cluster's PKI
 */
public record ClusterFile(
        String name,
        RecordVersion version,
        ClusterRecord record,
        @Nullable Pki pki) {
    public static final String FOLDER = "status/clusters/";
    private static final Pattern PATH = Pattern.compile(FOLDER + "([^/]+?)(\\.yaml|\\.pki\\.age)");

    /** The PKI as an armored age file, and the recipients who can open it besides the daemon. */
    public record Pki(String armored, List<String> recipients) {
        /** Returns whether an age key can open this PKI. A simulated cluster has only a placeholder. */
        public boolean opensWithAKey() {
            return armored.contains("-----BEGIN AGE ENCRYPTED FILE-----");
        }
    }

    record Metadata(
            String name,
            int formatVersion,
            long epoch,
            long sequence,
            @Nullable PkiNote pki) {}

    record PkiNote(String sha256, List<String> recipients) {}

    record Document(
            String apiVersion,
            String kind,
            @Nullable Metadata metadata,
            @Nullable ClusterRecord status) {}

    /**
     * The files as they were read. If they are not {@code verified}, the record says only that the cluster exists, so
     * that ingot does not create it a second time.
     */
    public record Found(ClusterFile file, boolean verified) {}

    public static String path(String name) {
        return FOLDER + name + ".yaml";
    }

    public static String pkiPath(String name) {
        return FOLDER + name + ".pki.age";
    }

    /** Returns the name of the cluster whose record or PKI belongs at that path, or null for any other path. */
    public static @Nullable String nameAt(String path) {
        Matcher matcher = PATH.matcher(path);
        return matcher.matches() ? matcher.group(1) : null;
    }

    /**
     * Returns the values that must be pushed before the daemon acts on them, because a daemon that takes over has to
     * know them.
     */
    public List<@Nullable Object> essentials() {
        return Arrays.asList(pki, record.origin(), record.founder());
    }

    /** Returns the text of each file, by its path. */
    public Map<String, String> render(RecordSignature signature) {
        PkiNote note = pki == null ? null : new PkiNote(Digests.sha256(pki.armored()), pki.recipients());
        var metadata = new Metadata(name, HostFile.FORMAT, version.epoch(), version.sequence(), note);
        String text = signature.sign(StatusYaml.write(new Document("ingot/v1", "ClusterStatus", metadata, record)));
        return pki == null ? Map.of(path(name), text) : Map.of(path(name), text, pkiPath(name), pki.armored());
    }

    /** Reads the files of every cluster among these texts, which are keyed by path. */
    public static List<Found> read(Map<String, String> texts, RecordSignature signature) {
        return texts.keySet().stream()
                .flatMap(path -> Stream.ofNullable(nameAt(path)))
                .distinct()
                .sorted()
                .map(name -> read(name, texts.getOrDefault(path(name), ""), texts.get(pkiPath(name)), signature))
                .toList();
    }

    private static Found read(String name, String text, @Nullable String pkiText, RecordSignature signature) {
        Document document = StatusYaml.read(text, Document.class);
        Metadata metadata = document == null ? null : document.metadata();
        ClusterRecord record = document == null ? null : document.status();
        String armored = pkiText == null ? null : pkiText.replace("\r\n", "\n");
        PkiNote note = metadata == null ? null : metadata.pki();
        Pki pki = armored == null ? null : new Pki(armored, note == null ? List.of() : note.recipients());
        boolean samePki = note == null
                ? armored == null
                : armored != null && Digests.sha256(armored).equals(note.sha256());
        if (metadata != null
                && record != null
                && hasRequiredFields(record)
                && samePki
                && signature.verifies(text)
                && name.equals(metadata.name())
                && metadata.formatVersion() == HostFile.FORMAT) {
            return new Found(
                    new ClusterFile(name, new RecordVersion(metadata.epoch(), metadata.sequence()), record, pki), true);
        }
        ClusterDraft unverified = new ClusterDraft(ClusterRecord.NEW);
        unverified.origin =
                new ClusterRecord.Origin("Its record was edited by hand, or signed with another key.", null);
        return new Found(new ClusterFile(name, new RecordVersion(0, 0), unverified.build(), pki), false);
    }

    private static boolean hasRequiredFields(ClusterRecord record) {
        return Stream.of(record.phase(), record.message(), record.counts()).allMatch(Objects::nonNull);
    }
}
