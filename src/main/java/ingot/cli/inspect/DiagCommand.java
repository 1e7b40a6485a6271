package ingot.cli.inspect;

import static java.util.Objects.requireNonNullElse;

import ingot.bmc.Diagnosis;
import ingot.cli.AsciiJson;
import ingot.cli.BaseCommand;
import ingot.cli.serve.EnvironmentDefaults;
import ingot.daemon.HostReport;
import ingot.status.Power;
import ingot.status.Text;
import ingot.status.file.ReasonGroup;
import ingot.status.host.FirmwareVersions;
import ingot.status.host.Hardware;
import ingot.status.host.HostRecord;
import java.io.PrintWriter;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ingot diag} shows a host's record, a fresh reading of its BMC, and its timeline. */
@Command(
        name = "diag",
        description = "Show a host's status, what its BMC says now, and its boot timeline.",
        footer = HostApi.FOOTER,
        defaultValueProvider = EnvironmentDefaults.class)
public final class DiagCommand extends BaseCommand {
    /** How many lines of the event log, and of the timeline, are shown, so that the output fits a screen. */
    private static final int LINES = 12;

    @Mixin
    private HostApi api = new HostApi();

    @Option(names = "--json", description = "Print JSON, with the whole record and timeline.")
    private boolean json;

    @Override
    public Integer call() {
        HostReport report = api.get("diag", HostReport.class);
        PrintWriter out = out();
        if (json) out.println(AsciiJson.indented(report));
        else print(report, out);
        out.flush();
        return FINE;
    }

    static void print(HostReport report, PrintWriter out) {
        HostRecord status = report.status();
        Hardware hardware = status.hardware();
        Diagnosis bmc = report.bmc();
        row(out, "Host", joined(", ", report.host(), hardware.manufacturer(), hardware.model(), hardware.serial()));
        row(
                out,
                "Status",
                status.phase()
                        + (ReasonGroup.addsTo(status.phase(), status.reason()) ? " (" + status.reason() + ")" : "")
                        + (status.stage() == null ? "" : ", stage " + status.stage()));
        row(out, "", status.message());
        row(out, "Remedy", status.remedy());
        status.conditions().stream()
                .filter(condition -> condition.reason() != status.reason())
                .forEach(c -> row(out, "Condition", c.reason() + ": " + c.message() + " " + c.remedy()));
        FirmwareVersions firmware = status.firmware();
        if (firmware != null)
            row(
                    out,
                    "Firmware",
                    "BIOS " + requireNonNullElse(firmware.bios(), "unknown") + ", BMC "
                            + requireNonNullElse(firmware.bmc(), "unknown"));
        row(out, "BMC", requireNonNullElse(report.bmcAddress(), "not declared"));
        if (report.bmcFault() != null)
            row(out, "", "The BMC can't be asked. " + report.bmcFault().detail());
        if (bmc == null) {
            row(out, "Power", word(status.power()) + " (on record)");
        } else {
            row(out, "Power", word(bmc.power()));
            row(out, "Boot override", requireNonNullElse(bmc.bootOverride(), "none"));
            row(out, "Health", requireNonNullElse(bmc.health(), "not reported"));
            section(
                    out,
                    "Event log",
                    bmc.events().stream()
                            .map(event -> joined("  ", event.time(), event.severity(), event.message()))
                            .toList());
        }
        section(
                out,
                "Timeline",
                report.timeline().stream()
                        .map(entry -> LogsCommand.time(entry) + "  " + entry.text())
                        .toList());
    }

    private static String word(Power power) {
        return Text.camel(power.name(), false);
    }

    private static String joined(String between, @Nullable String... parts) {
        return Stream.of(parts).filter(Objects::nonNull).collect(Collectors.joining(between));
    }

    private static void row(PrintWriter out, String label, @Nullable String value) {
        if (value != null && !value.isEmpty()) out.printf("%-15s%s%n", label, Text.plain(value));
    }

    private static void section(PrintWriter out, String title, List<String> lines) {
        out.println();
        out.println(title + (lines.size() > LINES ? " (the last " + LINES + ")" : ""));
        if (lines.isEmpty()) out.println("  No entries.");
        lines.stream().skip(Math.max(0, lines.size() - LINES)).forEach(line -> out.println("  " + Text.plain(line)));
    }
}
