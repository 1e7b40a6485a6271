package ingot.boot.http;

import ingot.boot.AbilityNames;
import ingot.boot.KeyValues;
import ingot.boot.MarkFile;
import ingot.boot.StampFile;
import ingot.fleet.BootMode;
import ingot.fleet.Ipv4;
import ingot.fleet.Mac;
import ingot.status.host.DiskMark;
import ingot.status.host.Erasure;
import ingot.status.host.Stamp;
import ingot.status.report.Call;
import ingot.status.report.Devices;
import ingot.status.report.Disk;
import ingot.status.report.InstallerInventory;
import ingot.status.report.NodeReport;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses the body of a call. A missing or unclear value is read in the way that forbids a disk write or a kubeadm run.
 */
final class CallParser {
    private static final int MAX_TEXT = 256;
    private static final int MAX_DETAIL = 1024;
    private static final int MAX_DISKS = 1024;
    private static final int MAX_SERIALS = 8;
    private static final int MAX_NAMES = 16;
    private static final int MAX_MACS = 128;
    private static final int MAX_FAULTS = 8;
    private static final int MAX_FAULT = 512;
    private static final int MAX_WORD = 64;
    /**
     * This limit is above the number of signatures on any real disk, so that a shared file system is never left out.
     */
    private static final int MAX_WORDS = 128;

    private static final Pattern NOT_PLAIN = Pattern.compile("[^\\w .:()+-]");
    private static final Pattern BOOTSTRAP_TOKEN = Pattern.compile("[a-z0-9]{6}\\.[a-z0-9]{16}");

    private CallParser() {}

    /** Returns the call, or throws an {@link IllegalArgumentException} whose message quotes nothing from the body. */
    static Call parse(String name, String body) {
        KeyValues lines = KeyValues.parse(body);
        return switch (name) {
            case "report" -> report(lines);
            case "working" -> new Call.Working(boot(lines));
            case "written" -> new Call.Written(boot(lines), names(lines, "bootable"));
            case "erased" ->
                new Call.Erased(
                        boot(lines),
                        disks(lines).stream().map(CallParser::erasure).toList());
            case "failed" ->
                new Call.Failed(
                        boot(lines),
                        required(lines, "cause", "download|write").equals("download")
                                ? Call.Cause.DOWNLOAD
                                : Call.Cause.WRITE,
                        cut(lines.one("detail"), MAX_DETAIL),
                        !lines.one("touched").equals("0"));
            case "burning" ->
                new Call.Burning(
                        boot(lines), Integer.parseInt(required(lines, "percent", "100|[1-9]?\\d")), faults(lines));
            case "rescuing" ->
                new Call.Rescuing(boot(lines), required(lines, "fingerprint", "SHA256:[A-Za-z0-9+/]{43}"));
            case "booted" -> new Call.Booted(mirror(lines));
            case "node" -> new Call.Node(node(lines));
            default -> throw new IllegalArgumentException("there is no call named " + name);
        };
    }

    /** Returns the faults of a burn-in. One without words is kept, since a test with no faults has passed. */
    private static List<String> faults(KeyValues lines) {
        return lines.all("fault").stream()
                .limit(MAX_FAULTS)
                .map(fault -> fault.isEmpty() ? "The installer did not say which part failed." : cut(fault, MAX_FAULT))
                .toList();
    }

    private static Call.@Nullable Mirror mirror(KeyValues lines) {
        if (lines.one("mirror").isEmpty()) return null;
        return Call.Mirror.valueOf(
                required(lines, "mirror", "whole|degraded|none").toUpperCase(Locale.ROOT));
    }

    private static Call report(KeyValues lines) {
        return new Call.Report(
                boot(lines),
                required(lines, "mode", "uefi|bios").equals("uefi") ? BootMode.UEFI : BootMode.BIOS,
                lines.all("serial").stream()
                        .filter(serial -> !serial.isEmpty())
                        .map(serial -> cut(serial, MAX_TEXT))
                        .limit(MAX_SERIALS)
                        .toList(),
                // The text is cut first, because the JDK takes quadratic time to change the case of some letters.
                known(cut(lines.one("uuid"), MAX_TEXT).toLowerCase(Locale.ROOT)),
                disks(lines).stream().map(CallParser::disk).toList(),
                machine(lines));
    }

    private static InstallerInventory machine(KeyValues lines) {
        return new InstallerInventory(
                known(lines.one("manufacturer")),
                known(lines.one("model")),
                known(lines.one("bios")),
                count(lines.one("cpus")),
                count(lines.one("memory")),
                lines.all("mac").stream()
                        .flatMap(text -> Mac.parse(text).stream())
                        .map(Mac::text)
                        .distinct()
                        .sorted()
                        .limit(MAX_MACS)
                        .toList(),
                words(lines, "unclaimed-controller"),
                AbilityNames.named(lines.all("ability")),
                devices(lines),
                Mac.parse(lines.one("port"))
                        .filter(mac -> !mac.equals(Mac.UNKNOWN))
                        .map(Mac::text)
                        .orElse(null),
                Ipv4.isAddress(lines.one("bmc")) && !lines.one("bmc").startsWith("0.") ? lines.one("bmc") : null);
    }

    private static Devices devices(KeyValues lines) {
        Map<String, Devices.Attachment> disks = new HashMap<>();
        for (KeyValues disk : disks(lines)) {
            var attachment = new Devices.Attachment(module(disk, "disk.driver"), count(disk.one("disk.sector-size")));
            if (!attachment.equals(Devices.Attachment.UNKNOWN)) disks.put(disk.one("disk"), attachment);
        }
        return new Devices(
                lines.one("secure-boot").equals("1"),
                module(lines, "port-driver"),
                Map.copyOf(disks),
                words(lines, "driver-with-firmware"),
                lines.one("serial-port").equals("0"));
    }

    private static @Nullable String module(KeyValues lines, String key) {
        return words(lines, key).stream().findFirst().orElse(null);
    }

    private static @Nullable Integer count(String text) {
        return text.matches("[1-9]\\d{0,8}") ? Integer.valueOf(text) : null;
    }

    private static NodeReport node(KeyValues lines) {
        String run = required(lines, "run", "\\p{XDigit}{0,128}");
        String outcome = required(lines, "outcome", run.isEmpty() ? "" : "running|succeeded|failed");
        String api = required(lines, "api", "|unresolved|silent|answers");
        return new NodeReport(
                !lines.one("setting-up").equals("0"),
                known(cut(lines.one("set-up-error"), MAX_DETAIL)),
                known(lines.one("kubeadm")),
                new NodeReport.Kubelet(
                        lines.one("kubelet.installed").equals("1"),
                        lines.one("kubelet.enabled").equals("1"),
                        lines.one("kubelet.running").equals("1")),
                api.isEmpty() ? NodeReport.Api.UNKNOWN : NodeReport.Api.valueOf(api.toUpperCase(Locale.ROOT)),
                Instant.ofEpochSecond(Long.parseLong(required(lines, "clock", "-?\\d{1,11}"))),
                known(run),
                run.isEmpty() ? NodeReport.Outcome.NONE : NodeReport.Outcome.valueOf(outcome.toUpperCase(Locale.ROOT)),
                cut(BOOTSTRAP_TOKEN.matcher(lines.one("detail")).replaceAll("[token]"), MAX_DETAIL));
    }

    private static String boot(KeyValues lines) {
        return required(lines, "boot", "[\\w-]{1,128}");
    }

    /**
     * Returns the lines of each disk. One malformed disk fails the whole call, because leaving it out could make
     * another disk look like the only one.
     */
    private static List<KeyValues> disks(KeyValues lines) {
        List<KeyValues> disks = lines.sections("disk");
        if (disks.size() > MAX_DISKS) throw new IllegalArgumentException("there are more than " + MAX_DISKS + " disks");
        Set<String> names = new HashSet<>();
        for (KeyValues disk : disks) {
            if (!names.add(required(disk, "disk", "/dev/[\\w/!-]{1,64}")))
                throw new IllegalArgumentException("a disk is listed twice");
        }
        return disks;
    }

    private static Disk disk(KeyValues lines) {
        Stamp stamp = stamp(lines.one("disk.stamp"));
        // A stamp needs a partition table and a mark leaves none, so a mark that is reported beside a stamp is ignored.
        DiskMark mark = stamp == null ? mark(lines.one("disk.mark")) : null;
        return new Disk(
                lines.one("disk"),
                Long.parseLong("0" + required(lines, "disk.size", "\\d{0,18}")),
                known(lines.one("disk.model")),
                known(lines.one("disk.serial")),
                known(lines.one("disk.wwn")),
                known(lines.one("disk.path")),
                lines.one("disk.rotational").equals("1"),
                stamp != null || mark != null || !lines.one("disk.data").equals("0"),
                stamp,
                details(lines, mark));
    }

    private static Disk.Details details(KeyValues lines, @Nullable DiskMark mark) {
        return new Disk.Details(
                known(lines.one("disk.hctl")),
                known(lines.one("disk.vendor")),
                known(lines.one("disk.wwn-short")),
                known(lines.one("disk.wwn-with-extension")),
                known(lines.one("disk.wwn-vendor-extension")),
                names(lines, "disk.other-serial"),
                names(lines, "disk.link"),
                switch (lines.one("disk.access")) {
                    case "medium" -> Disk.Access.MEDIUM;
                    case "unreadable" -> Disk.Access.UNREADABLE;
                    default -> Disk.Access.NORMAL;
                },
                words(lines, "disk.signature"),
                mark);
    }

    /**
     * Returns the values of a key, with unusual characters replaced by {@code _}. The values are sorted, so that a
     * confirmation that names them still matches at the next boot.
     */
    private static List<String> words(KeyValues lines, String key) {
        return lines.all(key).stream()
                .filter(word -> !word.isEmpty())
                .map(word -> NOT_PLAIN.matcher(cut(word, MAX_WORD)).replaceAll("_"))
                .distinct()
                .sorted()
                .limit(MAX_WORDS)
                .toList();
    }

    private static @Nullable DiskMark mark(String base64) {
        try {
            return MarkFile.read(Base64.getDecoder().decode(base64));
        } catch (IllegalArgumentException e) {
            return null;
        }
    }

    private static List<String> names(KeyValues lines, String key) {
        return lines.all(key).stream()
                .filter(name -> !name.isEmpty())
                .map(name -> cut(name, MAX_TEXT))
                .limit(MAX_NAMES)
                .toList();
    }

    private static @Nullable Stamp stamp(String base64) {
        if (base64.isEmpty()) return null;
        try {
            return StampFile.read(Base64.getDecoder().decode(base64));
        } catch (IllegalArgumentException e) {
            return Stamp.UNREADABLE;
        }
    }

    private static Erasure erasure(KeyValues lines) {
        return new Erasure(
                lines.one("disk"),
                known(lines.one("disk.serial")),
                cut(lines.one("disk.method"), MAX_TEXT),
                lines.all("disk.error").isEmpty() ? "The installer gave no result." : known(lines.one("disk.error")));
    }

    private static String required(KeyValues lines, String key, String form) {
        String value = lines.one(key);
        if (!value.matches(form)) throw new IllegalArgumentException(key + " is missing or malformed");
        return value;
    }

    private static @Nullable String known(String value) {
        return value.isEmpty() ? null : cut(value, MAX_TEXT);
    }

    private static String cut(String text, int length) {
        return text.codePointCount(0, text.length()) <= length
                ? text
                : text.substring(0, text.offsetByCodePoints(0, length));
    }
}
