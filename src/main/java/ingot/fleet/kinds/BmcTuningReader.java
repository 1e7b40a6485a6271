package ingot.fleet.kinds;

import ingot.fleet.BmcAddress;
import ingot.fleet.BmcAddress.Protocol;
import ingot.fleet.BmcTuning;
import ingot.fleet.syntax.Field;
import ingot.fleet.syntax.InvalidValue;
import ingot.fleet.syntax.Spelling;
import ingot.fleet.syntax.Struct;
import ingot.fleet.syntax.Type;
import ingot.fleet.syntax.Type.Text;
import ingot.fleet.syntax.UrlFormats;
import ingot.fleet.syntax.Values;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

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
            "Settings for an IPMI BMC that needs them. With a Redfish address, only the console uses them.");

    static final Field<String> CONSOLE = Field.optional(
            "console",
            new Text<>(BmcTuningReader::checkConsole),
            "The serial console beside a Redfish address: ipmi for the same host and port 623, or ipmi://HOST[:PORT].");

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
                bmc.get(LEGACY_TLS, false),
                console(bmc.get(CONSOLE), bmc.require(HostFields.BMC_ADDRESS)));
    }

    /** An IPMI address is its own console, so that {@code console: ipmi} in hostDefaults suits a mixed fleet. */
    private static @Nullable BmcAddress console(@Nullable String text, BmcAddress bmc) {
        if (text == null) return null;
        if (text.equals(Protocol.IPMI.scheme)) {
            return bmc.protocol() == Protocol.IPMI
                    ? null
                    : new BmcAddress(Protocol.IPMI, bmc.host(), Protocol.IPMI.defaultPort, "");
        }
        BmcAddress console = UrlFormats.bmc(text);
        return console.equals(bmc) ? null : console;
    }

    /** No message quotes the value, which may contain a password. */
    private static String checkConsole(String text) {
        if (text.equals(Protocol.IPMI.scheme)) return text;
        // A bare word is refused, although bmc.address takes one: "none" or "true" would be sent the password.
        if (text.startsWith(Protocol.IPMI.scheme + "://")) {
            try {
                return UrlFormats.bmc(text).toString();
            } catch (InvalidValue e) {
                if (text.contains("@")) throw e;
            }
        }
        throw new InvalidValue("is not a console; write ipmi for the host of bmc.address, or ipmi://HOST[:PORT]");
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
