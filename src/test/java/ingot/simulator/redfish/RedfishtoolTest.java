package ingot.simulator.redfish;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.bmc.Bmc.BootDevice;
import ingot.bmc.redfish.OnVertx;
import ingot.fleet.BootMode;
import ingot.secrets.Credentials;
import ingot.simulator.Chassis;
import ingot.simulator.SimulatedBmc;
import ingot.simulator.TestChassis;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the simulated Redfish BMC with DMTF's redfishtool as its client. */
@Tag("outside")
class RedfishtoolTest extends OnVertx {
    private static final Credentials LOGIN = new Credentials("admin", "secret");

    private final TestChassis chassis = new TestChassis();
    private final SimulatedBmc sim = await(RedfishBmc.start(vertx, chassis, LOGIN, true, 0));

    @TempDir
    Path dir;

    @ParameterizedTest
    @ValueSource(strings = {"Basic", "Session"})
    void setsBootDeviceAndPower(String authentication) throws IOException {
        run("-A " + authentication + " Systems -1 setBootOverride Once Pxe");
        assertEquals(new Chassis.BootOverride(BootDevice.NETWORK, BootMode.UEFI), chassis.bootOverride());
        run("-A " + authentication + " Systems -1 reset On");
        assertTrue(chassis.isOn());
        assertEquals(new SimulatedBmc.Counts(sim.counts().requests(), 2, 0, 0), sim.counts());
    }

    @Test
    void describesTheMachine() throws IOException {
        JsonObject system = new JsonObject(run("Systems -1 get"));
        assertEquals(TestChassis.HARDWARE.serial(), system.getString("SerialNumber"));
        assertEquals("Off", system.getString("PowerState"));
        assertEquals(
                TestChassis.HARDWARE.macs().get(1),
                new JsonObject(run("Systems -1 EthernetInterfaces -i 2")).getString("MACAddress"));
        assertEquals("BMC", new JsonObject(run("Managers -1 get")).getString("ManagerType"));
    }

    @Test
    void refusesAWrongPassword() throws IOException {
        assertTrue(exitStatus("wrong", "-A Session Systems -1 reset On") != 0);
        assertFalse(chassis.isOn());
        assertEquals(1, sim.counts().refusedLogins());
    }

    @Test
    void changesThePassword() throws IOException {
        run("-A Session AccountService setpassword admin Another-1");
        assertEquals("Another-1", sim.account().credentials().password());
        assertEquals(0, exitStatus("Another-1", "-A Session Systems -1 get"));
        assertTrue(exitStatus(LOGIN.password(), "-A Session Systems -1 get") != 0);
    }

    private String run(String command) throws IOException {
        assertEquals(0, exitStatus(LOGIN.password(), command), Files.readString(dir.resolve("errors")));
        return Files.readString(dir.resolve("output"));
    }

    private int exitStatus(String password, String command) throws IOException {
        Path config = Files.writeString(
                dir.resolve("config"),
                JsonObject.of("user", LOGIN.username(), "password", password).encode());
        var line = new ArrayList<>(List.of("redfishtool", "-c", config.toString(), "-S", "Always"));
        line.addAll(List.of(("-r 127.0.0.1:" + sim.address().port() + " " + command).split(" ", -1)));
        ProcessBuilder tool = new ProcessBuilder(line)
                .redirectOutput(dir.resolve("output").toFile())
                .redirectError(dir.resolve("errors").toFile());
        tool.environment().put("no_proxy", "127.0.0.1");
        return await(tool.start().onExit()).exitValue();
    }
}
