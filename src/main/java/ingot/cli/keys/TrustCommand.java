package ingot.cli.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.cli.BaseCommand;
import ingot.cli.CommandError;
import ingot.cli.repo.Checkout;
import ingot.cli.repo.HostChoice;
import ingot.cli.repo.HostFileEdits;
import ingot.cli.repo.LocalFleet;
import ingot.fleet.BmcAddress;
import ingot.fleet.BmcSpec.Trust;
import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.fleet.read.FleetReader;
import ingot.fleet.source.SourceFile;
import ingot.status.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ingot trust} writes the fingerprints of BMCs' certificates into the documents of their hosts. */
@Command(
        name = "trust",
        description = "Pin the certificates that BMCs show, in their Hosts' documents. It sends no credentials.")
public final class TrustCommand extends BaseCommand {
    private static final int AT_ONCE = 32;

    @Mixin
    private HostChoice choice = new HostChoice();

    @Option(names = "-C", paramLabel = "DIR", description = "The fleet's folder (default: the current one).")
    private Path dir = Path.of(".");

    @Option(names = "--replace", description = "Also replace a named host's different fingerprint, or its bmc.tls.ca.")
    private boolean replace;

    private boolean failed;

    private record Pin(Host host, String fingerprint) {}

    @Override
    public Integer call() {
        choice.require();
        LocalFleet fleet = LocalFleet.read(dir);
        List<Pin> pins = new ArrayList<>();
        HostChoice.Chosen chosen = choice.declared(fleet, name -> {
            Host host = fleet.desired().hosts().get(name);
            return host == null || host.bmc().address().protocol() == BmcAddress.Protocol.REDFISH;
        });
        // A changed certificate may be an impostor's, so a flag that merely covers the host is no consent to it.
        Set<String> replaceable = replace ? chosen.named() : Set.of();
        probe(withTls(fleet, chosen))
                .forEach((host, seen) -> judge(fleet, host, seen.join(), replaceable.contains(host.name()), pins));
        SortedMap<String, SourceFile> files = Checkout.read(dir);
        var edits = new HostFileEdits(files);
        pins.removeIf(pin -> !edit(pin, edits));
        if (!pins.isEmpty()) {
            check(pins, files, edits.result());
            SortedMap<String, String> texts = edits.texts();
            texts.forEach(this::write);
            out().println(Text.plain(
                    "Pinned %d in %s. Compare each fingerprint with the one that its BMC displays, then commit and push."
                            .formatted(pins.size(), Text.names(List.copyOf(texts.keySet())))));
        }
        return failed ? PROBLEMS_FOUND : FINE;
    }

    private List<Host> withTls(LocalFleet fleet, HostChoice.Chosen chosen) {
        List<Host> hosts = new ArrayList<>();
        chosen.unplaced().forEach(name -> say(name, "left out, as the host is frozen and its rack is not known."));
        if (chosen.hosts().isEmpty()) out().println("There is nothing to pin, as none of these BMCs has TLS.");
        for (String name : chosen.hosts()) {
            Host host = fleet.desired().hosts().get(name);
            if (host == null)
                fail(
                        name,
                        "not pinned, as the host is not valid: "
                                + fleet.desired().invalidHosts().get(name));
            else if (host.bmc().address().protocol() == BmcAddress.Protocol.REDFISH) hosts.add(host);
            else say(name, "nothing to pin, as " + host.bmc().address() + " has no TLS.");
        }
        return hosts;
    }

    private static Map<Host, CompletableFuture<BmcPinProbe.Seen>> probe(List<Host> hosts) {
        ExecutorService pool = Executors.newFixedThreadPool(AT_ONCE);
        Map<Host, CompletableFuture<BmcPinProbe.Seen>> seen = new LinkedHashMap<>();
        for (Host host : hosts) seen.put(host, CompletableFuture.supplyAsync(() -> BmcPinProbe.at(host.bmc()), pool));
        pool.shutdown();
        return seen;
    }

    private void judge(LocalFleet fleet, Host host, BmcPinProbe.Seen seen, boolean replaces, List<Pin> pins) {
        BmcAddress address = host.bmc().address();
        Trust trust = host.bmc().tls();
        String fingerprint = seen.fingerprint() != null
                ? seen.fingerprint()
                : BmcPinProbe.inStatus(fleet.recordOf(host.name()), address);
        if (fingerprint == null) {
            fail(
                    host.name(),
                    "not pinned. Can't get a certificate from %s (%s), and the status has no fingerprint.%s"
                            .formatted(
                                    address,
                                    seen.failure(),
                                    trust instanceof Trust.Insecure
                                            ? " The daemon reports one once insecure is removed."
                                            : ""));
            return;
        }
        String shown = seen.fingerprint() != null
                ? fingerprint
                : "%s (from its status; from here, %s)".formatted(fingerprint, seen.failure());
        if (trust.equals(new Trust.Fingerprint(fingerprint))) {
            say(host.name(), shown + " is pinned already.");
        } else if (!replaces && trust instanceof Trust.Fingerprint pinned) {
            fail(
                    host.name(),
                    "%s differs from the pinned %s. If you know why it changed, run: ingot trust --replace %s"
                            .formatted(shown, pinned.sha256(), host.name()));
        } else if (!replaces && trust instanceof Trust.Authority) {
            fail(
                    host.name(),
                    "%s is not pinned, as the host has bmc.tls.ca. To drop that, run: ingot trust --replace %s"
                            .formatted(shown, host.name()));
        } else {
            say(host.name(), shown);
            pins.add(new Pin(host, fingerprint));
        }
    }

    private boolean edit(Pin pin, HostFileEdits edits) {
        try {
            edits.edit(pin.host(), "bmc.tls", document -> BmcPinEdit.pin(document, pin.fingerprint()));
            return true;
        } catch (CommandError e) {
            fail(
                    pin.host().name(),
                    "not pinned, as %s. Set bmc.tls.fingerprint in %s by hand."
                            .formatted(e.getMessage(), pin.host().place().file()));
            return false;
        }
    }

    /** Reads the edited files as the daemon would, and refuses unless exactly the intended hosts have new pins. */
    private void check(List<Pin> pins, SortedMap<String, SourceFile> files, SortedMap<String, SourceFile> edited) {
        Map<String, Trust> wanted = trusts(FleetReader.read(files, Checkout.around(dir)));
        pins.forEach(pin -> wanted.put(pin.host().name(), new Trust.Fingerprint(pin.fingerprint())));
        if (!wanted.equals(trusts(FleetReader.read(edited, Checkout.around(dir)))))
            throw CommandError.problem(
                    "Nothing was written, as the edited files would not read as meant. Pin these by hand.");
    }

    private static Map<String, Trust> trusts(DesiredState desired) {
        Map<String, Trust> trusts = new TreeMap<>();
        desired.hosts().forEach((name, host) -> trusts.put(name, host.bmc().tls()));
        return trusts;
    }

    private void write(String file, String text) {
        try {
            Files.write(dir.resolve(file), text.getBytes(UTF_8));
        } catch (IOException e) {
            throw CommandError.problem("Can't write " + file + "; check its permissions, and run this again.");
        }
    }

    private void say(String host, String words) {
        out().println(Text.plain(host + ": " + words));
    }

    private void fail(String host, String words) {
        failed = true;
        say(host, words);
    }
}
