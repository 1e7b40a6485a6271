package ingot.bmc.ipmi;

import static ingot.simulator.ipmi.Bench.await;
import static ingot.simulator.ipmi.Bench.faultOf;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.bmc.Bmc;
import ingot.bmc.Diagnosis;
import ingot.bmc.PasswordRefusals;
import ingot.bmc.SerialConsole;
import ingot.fleet.BmcAddress;
import ingot.fleet.BootMode;
import ingot.secrets.Credentials;
import ingot.simulator.ipmi.Bench;
import ingot.status.Power;
import ingot.status.host.Hardware;
import ingot.status.report.BmcFault;
import ingot.status.report.BmcFault.Kind;
import ingot.status.report.Greeting;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.NetServer;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the IPMI driver against OpenIPMI's simulator, which offers cipher suite 3 but not 17. */
@Tag("outside")
class IpmiSimTest {
    private static final Credentials LOGIN = new Credentials("admin", "labpass");

    @AutoClose
    private final Bench bench = new Bench();

    @TempDir
    Path dir;

    private Process simulator;
    private BmcAddress address;
    private Bmc bmc;

    @BeforeEach
    void start() throws IOException {
        try (var free = new java.net.DatagramSocket(0, InetAddress.getLoopbackAddress())) {
            address = Bench.loopback(free.getLocalPort());
        }
        Files.writeString(dir.resolve("power"), "0\n");
        Files.writeString(dir.resolve("boot"), "none\n");
        Files.writeString(dir.resolve("chassis.sh"), """
                case $1 in
                get) echo "$2:$(cat "$2")" ;;
                set) echo "$3" >"$2" ;;
                esac
                """);
        Files.writeString(dir.resolve("lan.conf"), """
                name "test"
                set_working_mc 0x20
                startlan 1
                  addr 127.0.0.1 %d
                  priv_limit admin
                  allowed_auths_admin md5
                  guid 000102030405060708090a0b0c0d0e0f
                endlan
                chassis_control "sh chassis.sh"
                sol "telnet:127.0.0.1:%d" 115200
                user 2 true "admin" "labpass" admin 63 md5
                """.formatted(address.port(), echoingTelnetPeer()));
        Buffer fru = FruTest.image(FruTest.board("Boards Inc", "B1", "BOARD-1"), FruTest.product("Acme", "R1", "S123"));
        Files.writeString(dir.resolve("sim.emu"), """
                mc_setbmc 0x20
                mc_add 0x20 0 no-device-sdrs 0x23 9 8 0x9f 0x1291 0xf02
                sel_enable 0x20 1000 0x0a
                mc_add_fru_data 0x20 0 %d data %s
                mc_enable 0x20
                %s
                sel_add 0x20 2 0 0 0 0 0x20 0 4 0x0c 1 0x6f 1 0xff 0xff
                """.formatted(
                        fru.length(),
                        HexFormat.ofDelimiter(" ").withPrefix("0x").formatHex(fru.getBytes()),
                        "sel_add 0x20 2 0 0 0 0 0x20 0 4 0x14 2 0x6f 0 0xff 0xff\n".repeat(30)));
        launch();
        bmc = bench.driver(address, LOGIN, Duration.ofSeconds(10));
    }

    private void launch() throws IOException {
        simulator = new ProcessBuilder("ipmi_sim", "-c", "lan.conf", "-f", "sim.emu", "-s", ".", "-n")
                .directory(dir.toFile())
                .redirectErrorStream(true)
                .redirectOutput(dir.resolve("log").toFile())
                .start();
    }

    @AfterEach
    void stop() {
        if (simulator != null) await(simulator.destroyForcibly().onExit());
    }

    /** Starts a server that echoes text but not the simulator's telnet options, and returns its port. */
    private int echoingTelnetPeer() {
        NetServer server = bench.vertx
                .createNetServer()
                .connectHandler(socket -> socket.handler(
                        input -> socket.write(input.toString("ISO-8859-1").replaceAll("(?s)\\xff..", ""))));
        return await(server.listen(0, "127.0.0.1").toCompletionStage()).actualPort();
    }

    private String state(String name) throws IOException {
        return Files.readString(dir.resolve(name)).strip();
    }

    /** Returns whether ipmitool can log in with the password. */
    private boolean admits(String password) throws IOException {
        String line = "ipmitool -I lanplus -H 127.0.0.1 -p %d -U admin -E -C 3 chassis power status";
        ProcessBuilder tool = new ProcessBuilder(line.formatted(address.port()).split(" ", -1))
                .redirectErrorStream(true)
                .redirectOutput(dir.resolve("ipmitool").toFile());
        tool.environment().put("IPMI_PASSWORD", password);
        return await(tool.start().onExit()).exitValue() == 0;
    }

    @Test
    void answersAGreeting() {
        Bmc anonymous = bench.driver(address, new Credentials("", ""), Duration.ofSeconds(10));
        assertEquals(new Greeting(null, true), await(anonymous.greet()));
    }

    @Test
    void passwordIsChangedForIpmitoolToo() throws IOException {
        await(bmc.changePassword("Sixteen-bytes-16"));
        await(bmc.close());
        assertTrue(admits("Sixteen-bytes-16"));
        assertFalse(admits(LOGIN.password()));
    }

    @Test
    void passwordThatTheSimulatorShortensLocksNobodyOut() throws IOException {
        assertEquals(PasswordRefusals.unusable(true).fault(), faultOf(bmc.changePassword("Twenty-bytes-exactly")));
        await(bmc.close());
        assertTrue(admits(LOGIN.password()));
    }

    @Test
    void switchesPower() throws IOException {
        assertEquals(Power.OFF, await(bmc.power()));
        await(bmc.setPower(Bmc.PowerCommand.ON));
        assertEquals(Power.ON, await(bmc.power()));
        await(bmc.setPower(Bmc.PowerCommand.SHUTDOWN));
        assertEquals("1", state("shutdown"));
        await(bmc.setPower(Bmc.PowerCommand.OFF));
        assertEquals("0", state("power"));
    }

    @Test
    void setsTheBootDevice() throws IOException {
        await(bmc.bootOnce(Bmc.BootDevice.NETWORK, BootMode.UEFI));
        assertEquals("pxe", state("boot"));
        await(bmc.bootOnce(Bmc.BootDevice.DISK, BootMode.UEFI));
        assertEquals("default", state("boot"));
    }

    @Test
    void wrongPasswordAndWrongNameAreRefusedLogins() {
        assertEquals(
                new BmcFault(Kind.LOGIN_REFUSED, "The BMC does not accept the password."),
                faultOf(bench.driver(address, new Credentials("admin", "wrong"), Bench.TIMEOUT)
                        .power()));
        assertEquals(
                new BmcFault(Kind.LOGIN_REFUSED, "The BMC does not accept the user name."),
                faultOf(bench.driver(address, new Credentials("nobody", "labpass"), Bench.TIMEOUT)
                        .power()));
    }

    @Test
    void neitherLogoutsNorRefusalsFillTheSessionTable() {
        for (int i = 0; i < 70; i++) {
            Bmc wrong = bench.driver(address, new Credentials("admin", "wrong"), Bench.TIMEOUT);
            assertEquals(Kind.LOGIN_REFUSED, faultOf(wrong.power()).kind());
            Bmc right = bench.driver(address, LOGIN, Bench.TIMEOUT);
            assertEquals(Power.OFF, await(right.power()));
            await(right.close());
        }
    }

    @Test
    void readsTheFruAndTheGuidInSmbiosOrder() {
        assertEquals(
                new Hardware(
                        "Acme", "R1", "S123", "03020100-0504-0706-0809-0a0b0c0d0e0f", null, null, List.of(), List.of()),
                await(bmc.inventory()).hardware());
    }

    @Test
    void decodesTheEndOfTheEventLog() {
        List<String> expected = new ArrayList<>(Collections.nCopies(9, "Button (sensor 0x02): power button pressed"));
        expected.add("Memory (sensor 0x01): uncorrectable ECC error");
        assertEquals(
                expected,
                await(bmc.diagnose()).events().stream()
                        .map(Diagnosis.Event::message)
                        .toList());
    }

    @Test
    void carriesTheConsoleAndDoesNotStealIt() {
        Bmc other = bench.driver(address, LOGIN, Bench.TIMEOUT);
        Screen screen = new Screen();
        SerialConsole console = await(bmc.console(screen));
        screen.assertEchoes(console, Screen.numbers(500));
        assertEquals(
                new BmcFault(Kind.REJECTED, "The BMC's serial console is in use by someone else."),
                faultOf(other.console(output -> {})));
        assertEquals(Power.OFF, await(bmc.power()));
        screen.assertEchoes(console, "still here");
        console.close();
        await(console.ended());
        screen.assertEchoes(await(other.console(screen)), "the next one");
    }

    @Test
    void firstKeyOfASecondConsoleIsNotTakenForARepeat() {
        Screen screen = new Screen();
        for (String key : List.of("a", "b")) {
            SerialConsole console = await(bmc.console(screen));
            screen.assertEchoes(console, key);
            console.close();
        }
    }

    @Test
    void logsInAgainAfterARestart() throws IOException {
        await(bmc.setPower(Bmc.PowerCommand.ON));
        stop();
        launch();
        assertEquals(Power.ON, await(bmc.power()));
    }

    @Test
    void worksWithOneInFivePacketsLostEachWay() {
        Relay relay = new Relay(bench.vertx, address);
        Random random = new Random(1);
        relay.toBmc = relay.toClient = packet -> random.nextInt(5) == 0 ? List.of() : List.of(packet);
        for (int i = 0; i < 5; i++) {
            Bmc lossy = bench.driver(relay.address(), LOGIN, Bench.SHORT);
            assertEquals("S123", await(lossy.inventory()).hardware().serial());
            await(lossy.close());
        }
    }

    @Test
    void consoleOpensThoughTheAnswerToItsActivationIsLost() {
        Relay relay = new Relay(bench.vertx, address);
        Bmc lossy = bench.driver(relay.address(), LOGIN, Bench.TIMEOUT);
        await(lossy.power());
        AtomicBoolean lost = new AtomicBoolean();
        relay.toClient = packet -> lost.getAndSet(true) ? List.of(packet) : List.of();
        Screen screen = new Screen();
        screen.assertEchoes(await(lossy.console(screen)), Screen.numbers(50));
    }
}
