package ingot.daemon;

import ingot.bmc.BmcException;
import ingot.bmc.SerialConsole;
import ingot.decide.bmc.BmcPolling;
import ingot.fleet.BmcAddress;
import ingot.secrets.Credentials;
import ingot.status.Text;
import ingot.status.report.BmcFault;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Keeps a login that a {@code bmc.console} has refused from being offered again soon. IPMI and Redfish usually share
 * the account, so a lockout would cost the control of the machine. The refusals outlast the drivers, which are opened
 * anew after many changes.
 */
final class ConsoleLogins {
    /** Opens a console with one login, unless that login was refused a short while ago. */
    interface Guard {
        CompletionStage<SerialConsole> open(Supplier<CompletionStage<SerialConsole>> opening);
    }

    private record Login(BmcAddress console, Credentials credentials) {}

    private record Refusal(BmcException error, long nanos) {}

    private final Map<Login, Refusal> refusals = new ConcurrentHashMap<>();
    private final LongSupplier nanoTime;

    ConsoleLogins(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
    }

    Guard of(BmcAddress console, Credentials credentials) {
        return opening -> open(new Login(console, credentials), opening);
    }

    private CompletionStage<SerialConsole> open(Login login, Supplier<CompletionStage<SerialConsole>> opening) {
        long now = nanoTime.getAsLong();
        refusals.values().removeIf(each -> now - each.nanos() >= BmcPolling.LOGIN_PAUSE.toNanos());
        Refusal earlier = refusals.get(login);
        if (earlier != null) return CompletableFuture.failedStage(earlier.error());
        return opening.get().exceptionallyCompose(error -> CompletableFuture.failedStage(note(login, error)));
    }

    /** Returns the error to report. Its kind is never {@code LOGIN_REFUSED}, which would count against Redfish. */
    private BmcException note(Login login, Throwable error) {
        BmcFault fault = BmcException.faultOf(error);
        String detail = "bmc.console is " + login.console() + ". " + fault.detail();
        if (fault.kind() != BmcFault.Kind.LOGIN_REFUSED) return new BmcException(fault.kind(), detail);
        var refused = new BmcException(
                BmcFault.Kind.REJECTED,
                detail + " Check that the account may use IPMI over LAN. So as not to lock it, ingot waits "
                        + Text.duration(BmcPolling.LOGIN_PAUSE) + " before it offers this login there again.");
        refusals.put(login, new Refusal(refused, nanoTime.getAsLong()));
        return refused;
    }
}
