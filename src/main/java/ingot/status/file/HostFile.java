package ingot.status.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.fleet.source.SourceFile;
import ingot.status.Power;
import ingot.status.RecordVersion;
import ingot.status.host.DeclaredSpec;
import ingot.status.host.Flash;
import ingot.status.host.HostDraft;
import ingot.status.host.HostRecord;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A host's status file. */
public record HostFile(String name, RecordVersion version, HostRecord record) {
    public static final String FOLDER = "status/hosts/";
    static final int FORMAT = 1;
    private static final int LARGEST = 1 << 20;
    private static final Pattern PATH = Pattern.compile(FOLDER + "(?:[^/]+/)?([a-z0-9][a-z0-9.-]*)\\.yaml");

    record Metadata(String name, int formatVersion, long epoch, long sequence) {}

    record Document(
            String apiVersion,
            String kind,
            @Nullable Metadata metadata,
            @Nullable HostRecord status) {}

    /**
     * The file as it was read. If it is not {@code verified}, its record keeps only the fields that can stop ingot from
     * writing a disk or switching the machine.
     */
    public record Found(HostFile file, boolean verified) {}

    public String path() {
        String rack = record.declared() == null ? null : record.declared().rack();
        return FOLDER + (rack == null ? "" : rack + "/") + name + ".yaml";
    }

    public String render(RecordSignature signature) {
        Metadata metadata = new Metadata(name, FORMAT, version.epoch(), version.sequence());
        return signature.sign(StatusYaml.write(new Document("ingot/v1", "HostStatus", metadata, record)));
    }

    /** Returns the name of the host whose record belongs at that path, or null for any other path. */
    public static @Nullable String nameAt(String path) {
        Matcher matcher = PATH.matcher(path);
        return matcher.matches() ? matcher.group(1) : null;
    }

    /** Returns the text of a status file, or an empty text for a link or a file larger than any that ingot writes. */
    public static String textOf(SourceFile file) {
        return file.link() || file.size() > LARGEST ? "" : new String(file.bytes(), UTF_8);
    }

    /**
     * Reads the host records among these files, and returns them by path in the same order. Parsing takes most of the
     * time of a restart, so it runs on all cores.
     */
    public static <T> Map<String, Found> read(
            Map<String, T> files, Function<T, String> text, RecordSignature signature) {
        Map<String, Found> found = new LinkedHashMap<>();
        List.copyOf(files.entrySet()).parallelStream()
                .flatMap(file -> Stream.ofNullable(nameAt(file.getKey()))
                        .map(name -> Map.entry(file.getKey(), read(name, text.apply(file.getValue()), signature))))
                .toList()
                .forEach(each -> found.put(each.getKey(), each.getValue()));
        return found;
    }

    public static Found read(String name, String text, RecordSignature signature) {
        Document document = StatusYaml.read(text, Document.class);
        Metadata metadata = document == null ? null : document.metadata();
        HostRecord record = document == null ? null : document.status();
        if (metadata == null || record == null || !hasRequiredFields(record)) {
            return new Found(new HostFile(name, new RecordVersion(0, 0), distrusted(HostRecord.NEW)), false);
        }
        boolean verified =
                signature.verifies(text) && name.equals(metadata.name()) && metadata.formatVersion() == FORMAT;
        RecordVersion version = new RecordVersion(metadata.epoch(), metadata.sequence());
        return new Found(new HostFile(name, version, verified ? record.upgraded() : distrusted(record)), verified);
    }

    private static boolean hasRequiredFields(HostRecord record) {
        return Stream.of(record.phase(), record.message(), record.power(), record.hardware(), record.progress())
                .allMatch(Objects::nonNull);
    }

    private static boolean isComplete(Flash flash) {
        Flash.Plan plan = flash.plan();
        Flash.Upload upload = flash.upload();
        return plan != null
                && upload != null
                && Stream.of(
                                flash.step(),
                                plan.part(),
                                plan.bmc(),
                                plan.model(),
                                plan.from(),
                                plan.version(),
                                plan.checksum(),
                                upload.id(),
                                upload.baseline(),
                                flash.failure() == null ? "" : flash.failure().message())
                        .allMatch(Objects::nonNull);
    }

    private static HostRecord distrusted(HostRecord record) {
        HostDraft kept = HostRecord.NEW.edit();
        kept.marks.addAll(List.of(HostRecord.Mark.UNVERIFIED, HostRecord.Mark.UNCOUNTED));
        // These marks can only forbid a step, so someone who forges them gains nothing.
        Stream.of(
                        HostRecord.Mark.RETIRED,
                        HostRecord.Mark.UNPROVEN_STAMP,
                        HostRecord.Mark.UNTIED,
                        HostRecord.Mark.UNMIRRORED)
                .filter(record::has)
                .forEach(kept.marks::add);
        // Without the power fields, ingot would switch back a machine that a person has switched, or whose chassis is
        // open.
        if (record.has(HostRecord.Mark.LEFT_OFF)) kept.marks.add(HostRecord.Mark.LEFT_OFF);
        if (record.has(HostRecord.Mark.LEFT_OFF) || record.powerReached() == Power.ON)
            kept.powerReached = record.powerReached();
        kept.switchedOffAt = record.switchedOffAt();
        kept.heldFor = record.heldFor();
        kept.reinstall = record.reinstall();
        kept.reboot = Math.max(record.reboot(), record.rebooting());
        kept.machine = record.machine();
        kept.formerMachine = record.formerMachine();
        // Forged digests of the fields would make ingot readmit the host.
        kept.excluded = record.excluded() == null ? null : record.excluded().withoutFields();
        // The file that excludes the host, and the stamp of its install, may have a former name.
        kept.formerNames = record.formerNames();
        kept.erased = record.erased();
        // Without these, ingot would switch a machine whose firmware is being written, or in whose rescue system
        // someone works, and would try a bad file again.
        kept.flashes = record.flashes().stream()
                .filter(flash -> isComplete(flash) && (flash.underWay() || flash.failure() != null))
                .toList();
        if (record.has(HostRecord.Mark.IN_MEMORY)) {
            kept.rescue = record.rescue();
            kept.marks.addAll(
                    List.of(HostRecord.Mark.IN_MEMORY, HostRecord.Mark.RESCUE_GONE, HostRecord.Mark.REBOOT_IN_DOUBT));
        }
        if (record.declared() != null)
            kept.declared = new DeclaredSpec(record.declared().file(), null, null, null, null, null, null, null, null);
        if (record.install() != null) {
            // The install counts as booted. Its first-boot token came from another key, so it could never call home.
            kept.install = record.install().booted();
            kept.marks.add(HostRecord.Mark.WAS_READY);
        }
        return kept.build();
    }
}
