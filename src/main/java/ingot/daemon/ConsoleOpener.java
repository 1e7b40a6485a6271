package ingot.daemon;

import ingot.bmc.Bmc;
import ingot.bmc.BmcException;
import ingot.bmc.SerialConsole;
import ingot.fleet.BmcAddress;
import ingot.fleet.Host;
import ingot.reconcile.Engine;
import ingot.status.Text;
import ingot.status.report.BmcFault;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Opens a host's console with the driver that the engine has for its BMC. */
record ConsoleOpener(Supplier<Engine> engine) implements Consoles.Opener {
    static String needsIpmi(String host) {
        return "The console needs IPMI, and " + host + " is managed over Redfish. Add console: ipmi to its bmc"
                + " (bmc.console), or use its BMC's own console.";
    }

    CompletionStage<Boolean> declaresConsole(String name) {
        return engine.get().declaredHosts().thenApply(hosts -> {
            Host host = hosts.get(name);
            return host != null && host.bmc().console() != null;
        });
    }

    @Override
    public CompletionStage<SerialConsole> open(String name, Consumer<byte[]> output) {
        return engine.get().declaredHosts().thenCompose(hosts -> {
            Host host = hosts.get(name);
            if (host != null && host.bmc().console() == null) throw rejected(needsIpmi(name));
            BmcAddress console = host == null ? null : host.bmc().tuning().console();
            if (console == null) return engine.get().withBmc(name, bmc -> bmc.console(output));
            checkUnshared(console, hosts);
            return driverOf(name).thenCompose(bmc -> bmc.console(output));
        });
    }

    /**
     * Refuses a console that several hosts name, as all systems of one Redfish service do with {@code console: ipmi}.
     * It belongs to one of them at most, so keys would reach the wrong machine.
     */
    private static void checkUnshared(BmcAddress console, Map<String, Host> hosts) {
        List<String> names = hosts.values().stream()
                .filter(host -> console.equals(host.bmc().console()))
                .map(Host::name)
                .toList();
        if (names.size() > 1)
            throw rejected("%s have the same console, %s. Give each a bmc.console of its own."
                    .formatted(Text.names(names), console));
    }

    /**
     * Returns the host's driver after one reading of the power, which settles which password the BMC takes. The console
     * is opened outside the engine's turn, so that a silent IPMI port delays no other request. Only a refused login
     * stops it, since a console is most useful when other things are broken.
     */
    private CompletionStage<Bmc> driverOf(String host) {
        var used = new AtomicReference<Bmc>();
        return engine.get()
                .withBmc(host, bmc -> {
                    used.set(bmc);
                    return bmc.vitals().thenApply(vitals -> bmc);
                })
                .exceptionallyCompose(error -> {
                    Bmc driver = used.get();
                    return driver == null || BmcException.faultOf(error).kind() == BmcFault.Kind.LOGIN_REFUSED
                            ? CompletableFuture.failedStage(error)
                            : CompletableFuture.completedStage(driver);
                });
    }

    private static BmcException rejected(String detail) {
        return new BmcException(BmcFault.Kind.REJECTED, detail);
    }
}
