package ingot.doctor;

import ingot.bmc.Bmc;
import ingot.bmc.BmcException;
import ingot.boot.BaseIso;
import ingot.boot.BootCatalog;
import ingot.fleet.Architecture;
import ingot.fleet.BmcAddress;
import ingot.fleet.BootMode;
import ingot.fleet.Host;
import ingot.secrets.Credentials;
import ingot.secrets.Secrets;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.report.BmcFault;
import ingot.status.report.BootSetup;
import ingot.status.report.Inventory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Checks one host's BMC with the daemon's driver. It only reads, and offers each password once.
 *
 * @param bootFiles the directory of the boot files, or null if the boot service is off
 */
record BmcChecks(Host host, @Nullable Path bootFiles) {
    /** Runs the checks. This method blocks. */
    List<Check> run(Secrets.Lookup secret, Function<Credentials, Bmc> drivers) {
        List<Check> checks = new ArrayList<>();
        if (host.profile() != null) installer().ifPresent(checks::add);
        if (secret instanceof Secrets.Lookup.Found found) {
            try {
                checks.addAll(withEitherPassword(found, login -> ask(drivers.apply(login))));
            } catch (CompletionException e) {
                checks.add(failure(BmcException.faultOf(e)));
            }
        } else checks.add(failure(Reason.SECRET_MISSING, ((Secrets.Lookup.Missing) secret).detail()));
        return checks;
    }

    /** Returns a failure if the boot files lack the installer that this host needs. */
    private Optional<Check> installer() {
        if (host.architecture() == Architecture.AARCH64 && lacks(BootSetup.Extra.AARCH64))
            return Optional.of(Check.fail(
                    host.name(),
                    "The boot files have no installer for aarch64.",
                    "Run ingot-build-installer with --architecture aarch64."));
        try {
            if (bootFiles != null && host.bmc().address().bootMethod() == BmcAddress.BootMethod.VIRTUAL_MEDIA)
                BaseIso.in(bootFiles, host.architecture());
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(failure(Reason.ISO_MISSING, String.valueOf(e.getMessage())));
        }
    }

    private boolean lacks(BootSetup.Extra extra) {
        return bootFiles != null && !BootCatalog.extrasIn(bootFiles).contains(extra);
    }

    /** Does the work with the secret's password, and with its previous one if the BMC refuses that. */
    static <T> T withEitherPassword(Secrets.Lookup.Found secret, Function<Credentials, T> work) {
        try {
            return work.apply(secret.credentials());
        } catch (CompletionException e) {
            if (secret.previous() == null || BmcException.faultOf(e).kind() != BmcFault.Kind.LOGIN_REFUSED) throw e;
            return work.apply(secret.previous());
        }
    }

    private List<Check> ask(Bmc bmc) {
        try {
            Power power = bmc.power().toCompletableFuture().join();
            return judge(power, bmc.inventory().toCompletableFuture().join());
        } finally {
            bmc.close().toCompletableFuture().join();
        }
    }

    private List<Check> judge(Power power, Inventory inventory) {
        BootMode shown = inventory.bootMode();
        boolean ipmi = host.bmc().address().protocol() == BmcAddress.Protocol.IPMI;
        List<Check> checks = new ArrayList<>();
        checks.add(Check.ok(
                host.name(),
                "%s takes the login. The power is %s. %s"
                        .formatted(
                                host.bmc().address(),
                                word(power),
                                ipmi
                                        ? "IPMI shows neither the boot mode nor Secure Boot."
                                        : "The boot mode is %s, and Secure Boot is %s."
                                                .formatted(
                                                        shown == null ? "not shown" : word(shown),
                                                        inventory.secureBoot() ? "on" : "off, or not shown"))));
        if (host.profile() == null) return checks;
        if (shown != null && shown != host.bootMode())
            checks.add(Check.warn(
                    host.name(),
                    "The host is declared as %s. ingot asks the BMC for that mode, which not all firmware follows."
                            .formatted(word(host.bootMode())),
                    remedy(Reason.WRONG_BOOT_MODE)));
        if (inventory.secureBoot()
                && host.bootMode() == BootMode.UEFI
                && host.architecture() == Architecture.X86_64
                && lacks(BootSetup.Extra.SIGNED_LOADER))
            checks.add(failure(Reason.SECURE_BOOT_ON, "Secure Boot is on, and the boot files have no signed loader."));
        List<String> macs = inventory.hardware().macs();
        if (host.bootMac() != null
                && !macs.isEmpty()
                && !macs.contains(host.bootMac().text()))
            checks.add(Check.warn(
                    host.name(),
                    "The BMC does not list the bootMac %s, but only %s.".formatted(host.bootMac(), Text.names(macs)),
                    "Check bootMac and bmc.address in " + host.place().file()
                            + ". A BMC may leave out an add-in card."));
        return checks;
    }

    Check failure(BmcFault fault) {
        return failure(Reason.of(fault.kind()), "BMC " + host.bmc().address() + ": " + fault.detail());
    }

    Check failure(Reason reason, String message) {
        return Check.fail(host.name(), message, remedy(reason));
    }

    private String remedy(Reason reason) {
        return reason.remedy
                .replace("{host}", host.name())
                .replace("{file}", host.place().file())
                .replace("{secret}", host.bmc().credentials());
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
