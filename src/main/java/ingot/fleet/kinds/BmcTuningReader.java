package ingot.fleet.kinds;

import ingot.fleet.BmcTuning;
import ingot.fleet.syntax.Field;
import ingot.fleet.syntax.InvalidValue;
import ingot.fleet.syntax.Spelling;
import ingot.fleet.syntax.Struct;
import ingot.fleet.syntax.Type;
import ingot.fleet.syntax.Type.Text;
import ingot.fleet.syntax.Values;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the fields of a Host's {@code bmc} that make its {@link BmcTuning}. */
final class BmcTuningReader {
    /** With a longer gap, a session could expire between two commands, or boot flags before the power comes on. */
    private static final Duration LONGEST_GAP = Duration.ofSeconds(10);

    private static final Pattern GAP = Pattern.compile("(\\d{1,5})(ms|s)");

    private static final Field<Integer> SUITE = Field.optional(
            "cipherSuite",
            new Text<>(BmcTuningReader::suite),
            "The only cipher suite to offer, 17 or 3; by default 17, then 3.");

    private static final Field<Duration> COMMAND_GAP = Field.optional(
            "commandGap",
            new Text<>(BmcTuningReader::gap),
            "The least time between two commands, such as 500ms or 5s; none by default.");

    private static final Field<Boolean> STOP_BOOT_TIMER = Field.optional(
            "stopBootTimer",
            new Type.Flag(),
            "Whether to stop the timer that makes boot flags lapse after 60 s; true by default.");

    static final Field<Values> IPMI = Field.optional(
            "ipmi",
            Struct.of(SUITE, COMMAND_GAP, STOP_BOOT_TIMER),
            "Settings for an IPMI BMC that needs them. A Redfish BMC ignores them.");

    static final Field<String> CD_TARGET = Field.optional(
            "cdTarget",
            new Text<>(BmcTuningReader::target),
            "The Redfish boot target that starts a virtual CD, such as Cd or UsbCd; by default, chosen by vendor.");

    static final Field<Boolean> LEGACY_TLS = Field.optional(
            "legacyTls",
            new Type.Flag(),
            "Lets a Redfish BMC use RSA key exchange and SHA-1 in its handshake, if it has nothing better.");

    private BmcTuningReader() {}

    static BmcTuning of(Values bmc) {
        Values ipmi = bmc.section(IPMI);
        return new BmcTuning(
                ipmi.get(SUITE),
                ipmi.get(COMMAND_GAP, Duration.ZERO),
                ipmi.get(STOP_BOOT_TIMER, true),
                bmc.get(CD_TARGET),
                bmc.get(LEGACY_TLS, false));
    }

    private static String target(String text) {
        if (List.of("Cd", "UsbCd", "CD/DVD", "Usb", "RemoteDrive").contains(text)) return text;
        throw new InvalidValue(Spelling.cantBe(text) + "; write Cd, UsbCd, CD/DVD, Usb or RemoteDrive");
    }

    private static Integer suite(String text) {
        if (text.equals("3") || text.equals("17")) return Integer.valueOf(text);
        throw new InvalidValue(Spelling.cantBe(text) + "; write 17 or 3, the suites that ingot speaks");
    }

    private static Duration gap(String text) {
        Matcher parts = GAP.matcher(text);
        if (parts.matches()) {
            Duration gap = Duration.ofMillis(
                    Long.parseLong(parts.group(1)) * (parts.group(2).equals("s") ? 1000 : 1));
            if (gap.compareTo(LONGEST_GAP) <= 0) return gap;
        }
        throw new InvalidValue(Spelling.cantBe(text) + "; write a time up to 10s, like 500ms or 5s");
    }
}
