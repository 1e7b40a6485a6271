package ingot.simulator.ipmi;

import static ingot.simulator.ipmi.Bench.await;
import static ingot.simulator.ipmi.Bench.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.bmc.Bmc;
import ingot.bmc.SerialConsole;
import ingot.fleet.BootMode;
import ingot.simulator.Chassis;
import ingot.simulator.TestChassis;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the simulated IPMI BMC with ipmitool as its client. */
@Tag("outside")
class IpmitoolTest {
    @AutoClose
    private final Bench bench = new Bench();

    @TempDir
    Path dir;

    @ParameterizedTest
    @ValueSource(ints = {3, 17})
    void switchesPowerAndLogsIt(int suite) throws Exception {
        bench.reboot(suite);
        assertShows(run(suite, "chassis status"), "System Power : off");
        run(suite, "chassis power on");
        assertTrue(bench.chassis.isOn());
        assertShows(run(suite, "chassis power status"), "Chassis Power is on");
        run(suite, "chassis power off");
        assertShows(run(suite, "sel list"), "S0/G0: working | Asserted", "S5/G2: soft-off | Asserted");
        assertEquals(2, bench.counts().changes());
        assertEquals(0, bench.counts().openSessions());
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 17})
    void setsTheBootDevice(int suite) throws Exception {
        run(suite, "chassis bootdev pxe options=efiboot");
        assertEquals(new Chassis.BootOverride(Bmc.BootDevice.NETWORK, BootMode.UEFI), bench.chassis.bootOverride());
        assertShows(run(suite, "chassis bootparam get 5"), "Force PXE", "BIOS EFI boot", "only next boot");
        run(suite, "chassis bootdev disk");
        assertEquals(new Chassis.BootOverride(Bmc.BootDevice.DISK, BootMode.BIOS), bench.chassis.bootOverride());
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 17})
    void describesTheMachine(int suite) throws Exception {
        assertShows(run(suite, "mc info"), "IPMI Version : 2.0");
        assertShows(run(suite, "mc guid smbios"), TestChassis.HARDWARE.uuid());
        assertShows(run(suite, "fru"), "Product Manufacturer : Example Systems", "Product Serial : SN-0042");
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 17})
    void refusesAWrongPassword(int suite) throws Exception {
        assertEquals(
                1, await(start(suite, "wrong", "chassis power on").onExit()).exitValue());
        assertFalse(bench.chassis.isOn());
        assertShows(output(), "Unable to establish IPMI v2 / RMCP+ session");
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 17})
    void carriesTheConsoleBothWays(int suite) throws Exception {
        Process tool = start(suite, Bench.LOGIN.password(), "sol activate");
        try {
            until(bench.chassis::hasConsole);
            tool.getOutputStream().write("echoed by the machine\n".getBytes(UTF_8));
            tool.getOutputStream().flush();
            until(() -> output().contains("echoed by the machine"));
            tool.getOutputStream().close();
            until(() -> !bench.chassis.hasConsole());
        } finally {
            tool.destroyForcibly();
        }
    }

    @ParameterizedTest
    @CsvSource({"Sixteen-bytes-16, 16", "Twenty-bytes-exactly, 20"})
    void changesThePassword(String password, int field) throws Exception {
        assertShows(run(17, "user list 1"), "2 admin");
        run(17, "user set password 2 " + password + " " + field);
        assertEquals(password, bench.account.credentials().password());
        assertEquals(0, await(start(17, password, "chassis status").onExit()).exitValue());
        assertEquals(
                1,
                await(start(17, Bench.LOGIN.password(), "chassis status").onExit())
                        .exitValue());
    }

    @Test
    void deactivatingFromOutsideEndsTheDriversConsole() throws Exception {
        SerialConsole console = await(bench.driver().console(output -> {}));
        run(17, "sol deactivate");
        await(console.ended());
        assertFalse(bench.chassis.hasConsole());
    }

    private static void assertShows(String output, String... parts) {
        for (String part : parts) assertTrue(output.contains(part), output);
    }

    private String run(int suite, String command) throws IOException {
        int status =
                await(start(suite, Bench.LOGIN.password(), command).onExit()).exitValue();
        assertEquals(0, status, output());
        return output();
    }

    private Process start(int suite, String password, String command) throws IOException {
        String line = "ipmitool -I lanplus -H 127.0.0.1 -p %d -U admin -E -C %d %s"
                .formatted(bench.address().port(), suite, command);
        ProcessBuilder tool = new ProcessBuilder(line.split(" ", -1));
        tool.environment().put("IPMI_PASSWORD", password);
        return tool.redirectErrorStream(true)
                .redirectOutput(dir.resolve("output").toFile())
                .start();
    }

    private String output() {
        try {
            return Files.readString(dir.resolve("output")).replaceAll(" +", " ");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
