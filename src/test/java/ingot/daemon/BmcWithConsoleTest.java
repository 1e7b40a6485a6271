package ingot.daemon;

import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.bmc.Bmc;
import ingot.bmc.BmcException;
import ingot.boot.harness.Waits;
import ingot.decide.bmc.BmcPolling;
import ingot.fleet.BmcAddress;
import ingot.secrets.Credentials;
import ingot.status.report.BmcFault.Kind;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BmcWithConsoleTest {
    private long nanos;
    private int logins;
    private final ConsoleLogins refusals = new ConsoleLogins(() -> nanos);

    /** The compiler does not notice a missing default method, and the host would silently lack that ability. */
    @Test
    void passesEveryMethodOfBmcOn() {
        assertEquals(
                List.of(),
                Stream.of(BmcWithConsole.class.getMethods())
                        .filter(method -> method.getDeclaringClass().equals(Bmc.class))
                        .map(Method::getName)
                        .toList());
    }

    private Kind tryLogin(String password, Kind answer) {
        var console = new BmcAddress(BmcAddress.Protocol.IPMI, "192.0.2.1", 623, "");
        return Waits.result(refusals.of(console, new Credentials("admin", password))
                .open(() -> {
                    logins++;
                    return CompletableFuture.failedStage(new BmcException(answer, "No."));
                })
                .handle((opened, error) -> BmcException.faultOf(error).kind()));
    }

    @Test
    void aRefusedLoginIsOfferedAgainOnlyAfterThePause() {
        assertEquals(Kind.REJECTED, tryLogin("a", Kind.LOGIN_REFUSED));
        nanos += BmcPolling.LOGIN_PAUSE.toNanos() - 1;
        assertEquals(Kind.REJECTED, tryLogin("a", Kind.LOGIN_REFUSED));
        assertEquals(1, logins);
        nanos++;
        tryLogin("a", Kind.LOGIN_REFUSED);
        assertEquals(2, logins);
    }

    @Test
    void anotherPasswordOrAnotherFaultCausesNoPause() {
        tryLogin("a", Kind.LOGIN_REFUSED);
        assertEquals(Kind.SILENT, tryLogin("b", Kind.SILENT));
        tryLogin("b", Kind.SILENT);
        assertEquals(3, logins);
    }
}
