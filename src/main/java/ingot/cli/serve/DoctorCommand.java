package ingot.cli.serve;

import ingot.cli.BaseCommand;
import ingot.cli.CommandError;
import ingot.cli.repo.LocalFleet;
import ingot.doctor.Check;
import ingot.doctor.Doctor;
import ingot.fleet.DesiredState;
import ingot.status.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ingot doctor} checks a site with the settings of its daemon, or records one BMC for a bug report. */
@Command(
        name = "doctor",
        description = "Check this machine, the repository, the images and the BMCs. It changes nothing.",
        footer = "%nThe other flags are those of serve, and can be set by the same variables.",
        sortOptions = false,
        abbreviateSynopsis = true,
        defaultValueProvider = EnvironmentDefaults.class)
public final class DoctorCommand extends BaseCommand {
    @Parameters(
            paramLabel = "DIR",
            arity = "0..1",
            description = "The fleet's folder, with hosts that are not pushed yet (default: those in the repository).")
    private @Nullable Path dir;

    @Option(
            names = "--record-bmc",
            paramLabel = "HOST",
            description =
                    "Check nothing, but save this host's Redfish replies to HOST.json, with private values replaced.")
    private @Nullable String recorded;

    @Option(names = "--record-to", paramLabel = "FILE", description = "Save the replies to this file instead.")
    private @Nullable Path recording;

    @Option(
            names = "--user",
            paramLabel = "NAME",
            description = "As root, also check that this user, who runs the daemon, may use its files.")
    private @Nullable String user;

    @Mixin
    private final ServeOptions options = new ServeOptions();

    private int failures;

    @Override
    public Integer call() {
        if (recording != null && recorded == null) throw CommandError.usage("--record-to needs --record-bmc.");
        DesiredState local = dir == null ? null : LocalFleet.read(dir).desired();
        try (var doctor = new Doctor(options.settings(), local, this::print)) {
            if (recorded == null) doctor.checkAll(user);
            else doctor.record(recorded).ifPresent(this::save);
        }
        if (recorded == null)
            out().println(failures == 0 ? "No check failed." : Text.count(failures, "check") + " failed.");
        return failures == 0 ? FINE : PROBLEMS_FOUND;
    }

    private void print(Check check) {
        if (check.result() == Check.Result.FAIL) failures++;
        out().println("%-4s  %s".formatted(check.result().word, Text.plain(check.subject() + ": " + check.message())));
        if (!check.remedy().isEmpty()) out().println("      " + Text.plain(check.remedy()));
    }

    private void save(String replies) {
        Path file = recording == null ? Path.of(recorded + ".json") : recording;
        try {
            Files.writeString(file, replies, StandardOpenOption.CREATE_NEW);
        } catch (IOException e) {
            throw CommandError.problem(
                    Files.exists(file)
                            ? file + " exists; remove it, or use --record-to."
                            : "Can't write " + file + ".");
        }
        out().println(Text.plain("Saved the replies to " + file + ". Read the file before you share it."));
    }
}
