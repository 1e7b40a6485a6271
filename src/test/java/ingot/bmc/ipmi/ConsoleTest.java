package ingot.bmc.ipmi;

import static ingot.simulator.ipmi.Bench.await;
import static ingot.simulator.ipmi.Bench.faultOf;
import static ingot.simulator.ipmi.Bench.until;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.bmc.Bmc;
import ingot.bmc.SerialConsole;
import ingot.simulator.ipmi.Bench;
import ingot.status.report.BmcFault;
import ingot.status.report.BmcFault.Kind;
import java.util.Random;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Tests the IPMI driver's serial console against a simulated BMC. */
class ConsoleTest {
    private static final BmcFault IN_USE =
            new BmcFault(Kind.REJECTED, "The BMC's serial console is in use by someone else.");

    @AutoClose
    private final Bench bench = new Bench();

    private final Screen screen = new Screen();
    private final Bmc bmc = bench.driver(bench.address(), Bench.LOGIN, Bench.SHORT);

    @Test
    void carriesTextBothWaysAndPowerCommandsThoughPacketsAreLost() {
        Random random = new Random(1);
        bench.chassis.loss = () -> random.nextInt(5) == 0;
        SerialConsole console = await(bmc.console(screen));
        CompletionStage<Void> on = bmc.setPower(Bmc.PowerCommand.ON);
        screen.assertEchoes(console, Screen.numbers(1000));
        await(on);
        assertTrue(bench.chassis.isOn());
    }

    @Test
    void consoleThatIsInUseIsNotStolen() {
        Bmc other = bench.driver();
        SerialConsole console = await(bmc.console(screen));
        assertEquals(IN_USE, faultOf(other.console(output -> {})));
        assertEquals(IN_USE, faultOf(bmc.console(output -> {})));
        screen.assertEchoes(console, "mine");
        console.close();
        await(console.ended());
        SerialConsole next = await(other.console(screen));
        console.close();
        await(bmc.power());
        screen.assertEchoes(next, "theirs");
    }

    @Test
    void keepAliveNoticesThatTheBmcHasRebooted() {
        SerialConsole console = await(bmc.console(screen));
        until(() -> bench.heard().contains("GET_DEVICE_ID"));
        bench.reboot(17);
        await(console.ended());
        screen.assertEchoes(await(bmc.console(screen)), "again");
    }

    @Test
    void loggingOutEndsIt() {
        SerialConsole console = await(bmc.console(screen));
        await(bmc.close());
        await(console.ended());
        until(() -> !bench.chassis.hasConsole());
    }
}
