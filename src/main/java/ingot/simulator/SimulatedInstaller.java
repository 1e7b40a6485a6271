package ingot.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import ingot.boot.AbilityNames;
import ingot.boot.KeyValues;
import ingot.fleet.BootMode;
import ingot.fleet.Digests;
import ingot.fleet.Mac;
import ingot.status.host.Hardware;
import ingot.status.report.InstallerAbility;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Simulates the installer, which reports the machine to the daemon and carries out the daemon's order. */
final class SimulatedInstaller {
    static final List<String> ABILITIES =
            Stream.of(InstallerAbility.values()).map(AbilityNames::word).toList();

    // The real installer repeats a call after 2 s, sends a heartbeat every 30 s, and waits 900 s for the image.
    private static final int RETRIES_PER_HEARTBEAT = 15;
    private static final int DOWNLOAD_TRIES = 450;
    private static final int TOOLKIT_TRIES = 30;

    private static final Set<String> LAST_ORDERS = Set.of("reboot", "unknown", "poweroff");
    private static final Set<String> FIRST_ORDERS = Set.of("write", "erase", "reboot", "unknown", "poweroff");
    private static final Set<String> TOOLKIT_ORDERS = Set.of("burnin", "rescue");

    /** The name and body of the call that tells the daemon how an order went. */
    private record Outcome(String call, KeyValues body) {}

    private final MachineBoot boot;
    private final Machine machine;
    private final BootMode mode;
    private final KeyValues commandLine;
    private final String id = UUID.randomUUID().toString();
    private final InstallerLog log;
    private boolean working;
    private boolean unreadable;

    SimulatedInstaller(MachineBoot boot, BootMode mode, KeyValues commandLine) {
        this.boot = boot;
        this.mode = mode;
        this.commandLine = commandLine;
        machine = boot.machine;
        log = new InstallerLog(boot, text -> call("log", text));
    }

    void start() {
        var dhcp = new DhcpClient(boot, port(), packet -> packet);
        Future<?> online = commandLine.all("ingot.address").isEmpty()
                ? boot.retry(MachineBoot.FOR_EVER, dhcp::lease)
                : Future.succeededFuture();
        online.compose(lease -> reportAndObey())
                .onSuccess(last -> boot.act(last.one("order").equals("poweroff") ? machine::shutDown : machine::reset));
    }

    /** Returns the final order that ends this boot. */
    private Future<KeyValues> reportAndObey() {
        log.say("reporting " + visibleDisks().size() + " disk(s)");
        KeyValues report = report();
        return ask("report", () -> report, order -> FIRST_ORDERS.contains(order) || needsToolkit(order))
                .compose(this::obey);
    }

    private boolean needsToolkit(String order) {
        return hasAbilities() && TOOLKIT_ORDERS.contains(order);
    }

    private Mac port() {
        var given = new Mac(commandLine.one("ingot.mac"));
        return given.equals(Mac.UNKNOWN) ? machine.bootMac() : given;
    }

    private List<SimulatedDisk> visibleDisks() {
        return machine.has(Fault.NO_DISK) ? List.of() : machine.disks();
    }

    private KeyValues report() {
        Hardware hardware = machine.hardware();
        boolean other = machine.has(Fault.OTHER_IDENTITY);
        KeyValues report = body().add("mode", mode.name().toLowerCase(Locale.ROOT))
                .add("first-boot", "ignition")
                .add("serial", (other ? "OTHER" : "") + hardware.serial())
                .add("uuid", other ? "07e40000-0000-4000-8000-000000000001" : hardware.uuid());
        // A kernel sees a little less memory than is installed.
        report.add("manufacturer", hardware.manufacturer())
                .add("model", hardware.model())
                .add("bios", machine.firmware().biosVersion())
                .add("cpus", hardware.cpus())
                .add("memory", requireNonNull(hardware.memoryGiB()) * 1024 - 900);
        hardware.macs().forEach(mac -> report.add("mac", mac));
        if (hasAbilities()) {
            ABILITIES.forEach(ability -> report.add("ability", ability));
            report.add("port", port().text());
            machine.unclaimedControllers().forEach(controller -> report.add("unclaimed-controller", controller));
        }
        for (SimulatedDisk disk : visibleDisks()) {
            report.add("disk", disk.name())
                    .add("disk.size", disk.sizeBytes())
                    .add("disk.model", Machine.DISK_MODEL)
                    .add("disk.serial", disk.serial())
                    .add("disk.wwn", "")
                    .add(
                            "disk.path",
                            "/dev/disk/by-path/pci-0000:00:17.0-ata-"
                                    + (machine.disks().indexOf(disk) + 1))
                    .add("disk.hctl", machine.disks().indexOf(disk) + ":0:0:0")
                    .add("disk.vendor", "ATA")
                    .add(
                            "disk.link",
                            "/dev/disk/by-id/ata-" + Machine.DISK_MODEL.replace(' ', '_') + "_" + disk.serial())
                    .add("disk.rotational", 0)
                    .add("disk.data", disk.holdsData() ? 1 : 0)
                    .add("disk.stamp", Base64.getEncoder().encodeToString(disk.stamp()));
            if (!hasAbilities()) continue;
            report.add("disk.mark", Base64.getEncoder().encodeToString(disk.mark()));
            disk.signatures().forEach(signature -> report.add("disk.signature", signature));
        }
        return report;
    }

    /** Carries out the order, and returns the final order that ends this boot. */
    private Future<KeyValues> obey(KeyValues order) {
        if (LAST_ORDERS.contains(order.one("order"))) return Future.succeededFuture(order);
        if (needsToolkit(order.one("order"))) return withToolkit(order);
        working = true;
        heartbeat();
        return carryOut(order).onComplete(over -> working = false).compose(this::conclude);
    }

    private Future<KeyValues> conclude(Outcome outcome) {
        return log.flush().compose(flushed -> ask(outcome.call(), outcome::body, LAST_ORDERS::contains));
    }

    private Future<KeyValues> withToolkit(KeyValues order) {
        String digest = order.one("toolkit.sha256");
        if (digest.isEmpty()) return lacksToolkit("The daemon's boot files have no toolkit for this machine.");
        return boot.retry(TOOLKIT_TRIES, () -> new WebClient(boot).sha256(order.one("toolkit.url")))
                .transform(got -> {
                    if (got.failed())
                        return lacksToolkit(
                                "The toolkit did not come: " + got.cause().getMessage() + ".");
                    if (!got.result().equals(digest)) return lacksToolkit("The toolkit has the wrong checksum.");
                    return order.one("order").equals("rescue")
                            ? rescue(order)
                            : burnIn(Duration.ofSeconds(Long.parseLong(order.one("seconds"))));
                });
    }

    private Future<KeyValues> lacksToolkit(String detail) {
        return failed("download", detail, false).compose(this::conclude);
    }

    private Future<KeyValues> burnIn(Duration duration) {
        log.say("testing the hardware for " + duration.toSeconds() + " seconds");
        unreadable = false;
        long began = System.nanoTime();
        Supplier<KeyValues> progress = () -> burning((System.nanoTime() - began) / 10_000 / duration.toMillis());
        return ask("burning", progress, order -> order.equals("done") || LAST_ORDERS.contains(order))
                .compose(order -> order.one("order").equals("done") ? reportAndObey() : Future.succeededFuture(order));
    }

    private KeyValues burning(long percent) {
        if (percent >= 50 && machine.has(Fault.READ_ERROR) && !visibleDisks().isEmpty()) unreadable = true;
        if (!unreadable) return body().add("percent", Math.min(percent, 100));
        SimulatedDisk disk = machine.disks().get(0);
        return body().add("percent", 100)
                .add(
                        "fault",
                        "The disk %s (%s) can't be read at 512 MiB: Input/output error."
                                .formatted(disk.serial(), disk.name()));
    }

    /** Starts the rescue system. No order ends it, so the result never completes. */
    private Future<KeyValues> rescue(KeyValues order) {
        if (order.all("key").isEmpty())
            return failed("write", "The rescue system has no key to let in.", false)
                    .compose(this::conclude);
        String fingerprint = "SHA256:"
                + Base64.getEncoder()
                        .withoutPadding()
                        .encodeToString(HexFormat.of().parseHex(Digests.sha256(id)));
        log.say("the rescue system takes SSH logins as root, and its host key is " + fingerprint);
        keepRescuing(body().add("fingerprint", fingerprint).text());
        return Promise.<KeyValues>promise().future();
    }

    private void keepRescuing(String body) {
        boot.retry(MachineBoot.FOR_EVER, () -> call("rescuing", body))
                .compose(sent -> boot.pause(boot.lan.pace.retry().multipliedBy(RETRIES_PER_HEARTBEAT)))
                .onSuccess(over -> keepRescuing(body));
    }

    private Future<Outcome> carryOut(KeyValues order) {
        List<SimulatedDisk> disks = Stream.of("disk", "mirror")
                .flatMap(key -> named(order, key).stream())
                .toList();
        List<SimulatedDisk> old = named(order, "disable");
        if (disks.size() != order.all("disk").size() + order.all("mirror").size()
                || old.size() != order.all("disable").size()) return failed("write", "There is no such disk.", false);
        if (old.stream().anyMatch(disks::contains))
            return failed("write", "The disk is to be both written and made unbootable.", false);
        return order.one("order").equals("write") ? write(disks, order) : erase(disks, mark(order));
    }

    private List<SimulatedDisk> named(KeyValues order, String key) {
        return visibleDisks().stream()
                .filter(disk -> order.all(key).contains(disk.name()))
                .toList();
    }

    private boolean hasAbilities() {
        return !machine.has(Fault.NO_ABILITIES);
    }

    private byte[] mark(KeyValues order) {
        return !hasAbilities() ? new byte[0] : Base64.getDecoder().decode(order.one("mark"));
    }

    /** Writes the image. The disk is not touched until a trial download of the image has succeeded. */
    private Future<Outcome> write(List<SimulatedDisk> disks, KeyValues order) {
        log.say("checking the image");
        return download(order, false, () -> {
            log.say("writing " + disks.stream().map(SimulatedDisk::name).collect(Collectors.joining(" and ")));
            return boot.act(() -> disks.forEach(disk -> disk.beginWrite(mark(order))))
                    .compose(begun -> download(
                            order,
                            true,
                            () -> boot.act(() -> disks.forEach(SimulatedDisk::imageArrived))
                                    .compose(arrived -> diskWork())
                                    .compose(over -> finishWrite(disks, order))));
        });
    }

    private Future<Outcome> download(KeyValues order, boolean touched, Supplier<Future<Outcome>> next) {
        return boot.retry(DOWNLOAD_TRIES, () -> new WebClient(boot).sha256(order.one("image.url")))
                .transform(got -> {
                    if (got.failed())
                        return failed(
                                "download",
                                "The image did not come: " + got.cause().getMessage() + ".",
                                touched);
                    boolean wrong = touched && !got.result().equals(order.one("image.sha256"));
                    return wrong ? failed("download", "The image has the wrong checksum.", true) : next.get();
                });
    }

    private Future<Void> diskWork() {
        return boot.pause(boot.lan.pace.write())
                .compose(over -> boot.until(MachineBoot.FOR_EVER, () -> !machine.has(Fault.WRITE_STALLS)));
    }

    private Future<Outcome> finishWrite(List<SimulatedDisk> disks, KeyValues order) {
        if (machine.has(Fault.WRITE_ERROR)) return failed("write", ioError(disks.get(0)), true);
        Map<String, String> files = order.all("file").stream()
                .map(file -> file.split(":", 2))
                .collect(Collectors.toMap(
                        file -> file[0], file -> new String(Base64.getDecoder().decode(file[1]), UTF_8)));
        return boot.act(() -> {
                    InstalledSystem system = order.one("ignition").isEmpty()
                            ? InstalledSystem.configuredBy(files)
                            : InstalledSystem.ignitedBy(Base64.getDecoder().decode(order.one("ignition")));
                    if (disks.size() > 1) system.mirrorOn(disks);
                    disks.forEach(
                            disk -> disk.finishWrite(system, Base64.getDecoder().decode(order.one("stamp"))));
                    machine.setBootEntry(disks.get(0));
                    if (hasAbilities()) named(order, "disable").forEach(old -> old.disable(mark(order)));
                })
                .andThen(written -> log.say("written and verified"))
                .map(new Outcome("written", body()));
    }

    private Future<Outcome> erase(List<SimulatedDisk> disks, byte[] mark) {
        log.say("erasing " + disks.size() + " disk(s)");
        return boot.act(() -> disks.forEach(disk -> disk.beginErasure(mark)))
                .compose(begun -> diskWork())
                .compose(over -> {
                    boolean fails = machine.has(Fault.WRITE_ERROR);
                    KeyValues body = body();
                    disks.forEach(disk -> body.add("disk", disk.name())
                            .add("disk.serial", disk.serial())
                            .add("disk.method", "zeroes")
                            .add("disk.error", fails ? ioError(disk) : ""));
                    return boot.act(() -> {
                                if (!fails) disks.forEach(SimulatedDisk::finishErasure);
                            })
                            .map(new Outcome("erased", body));
                });
    }

    private static String ioError(SimulatedDisk disk) {
        return "Error writing " + disk.name() + ": Input/output error.";
    }

    private Future<Outcome> failed(String cause, String detail, boolean touched) {
        log.say(detail);
        return Future.succeededFuture(new Outcome(
                "failed", body().add("cause", cause).add("detail", detail).add("touched", touched ? 1 : 0)));
    }

    private void heartbeat() {
        if (!working) return;
        call("working", body().text())
                .transform(sent -> boot.pause(boot.lan.pace.retry().multipliedBy(RETRIES_PER_HEARTBEAT)))
                .onSuccess(over -> heartbeat());
    }

    /** Repeats the call until the daemon answers with an awaited order. */
    private Future<KeyValues> ask(String name, Supplier<KeyValues> body, Predicate<String> awaited) {
        return boot.retry(
                MachineBoot.FOR_EVER,
                () -> call(name, body.get().text())
                        .compose(reply -> awaited.test(reply.one("order"))
                                ? Future.succeededFuture(reply)
                                : Future.failedFuture("told to wait")));
    }

    private Future<KeyValues> call(String name, String body) {
        String url = "https://" + commandLine.one("ingot.server") + "/v1/attempts/" + commandLine.one("ingot.attempt")
                + "/" + name;
        return new WebClient(boot).call(url, commandLine.one("ingot.pin"), commandLine.one("ingot.token"), body);
    }

    private KeyValues body() {
        return new KeyValues().add("boot", id);
    }
}
