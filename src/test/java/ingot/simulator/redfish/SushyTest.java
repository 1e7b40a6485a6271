package ingot.simulator.redfish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.bmc.Bmc.BootDevice;
import ingot.bmc.redfish.OnVertx;
import ingot.fleet.BootMode;
import ingot.fleet.FirmwareSpec.Part;
import ingot.secrets.Credentials;
import ingot.simulator.Chassis;
import ingot.simulator.Quirk;
import ingot.simulator.SimulatedBmc;
import ingot.simulator.TestChassis;
import ingot.simulator.Vendor;
import ingot.simulator.flash.FirmwareImage;
import ingot.simulator.flash.FlashChips;
import java.io.IOException;
import java.time.InstantSource;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests the simulated Redfish BMCs with sushy, the client of OpenStack Ironic. */
@Tag("outside")
class SushyTest extends OnVertx {
    /** The password is ASCII, because Python sends any other in Latin-1 for basic authentication. */
    private static final Credentials USER = new Credentials("admin", "plain");

    private static final String ISO = "http://192.0.2.1/a.iso";
    private static final String PROGRAM = """
            import sys, sushy
            from sushy.resources.manager.virtual_media import VirtualMediaCollection
            url, path, user, password, login, steps = sys.argv[1:]
            root = sushy.Sushy(url, auth=getattr(sushy.auth, login)(user, password))
            system = root.get_system(path)

            def cd():
                # This release of sushy has no property for the drives of a system.
                link = system.json.get("VirtualMedia")
                own = link and VirtualMediaCollection(system._conn, link["@odata.id"])
                drives = (own or system.managers[0].virtual_media).get_members()
                return next(drive for drive in drives if sushy.VIRTUAL_MEDIA_CD in drive.media_types)

            try:
                exec(steps)
            except sushy.exceptions.HTTPError as error:
                # sushy leaves it to its caller to repeat a change while iDRAC is busy.
                if "SYS518" not in str(error) and error.status_code != 409:
                    raise
                exec(steps)
            """;

    private final TestChassis chassis = new TestChassis();
    private SimulatedBmc sim;

    private void sushy(Vendor vendor, String steps) throws IOException {
        if (sim == null) sim = await(RedfishBmc.start(vertx, chassis, vendor, USER, false, 0, InstantSource.system()));
        var python = new ProcessBuilder(
                        "/usr/bin/python3",
                        "-c",
                        PROGRAM,
                        "http://127.0.0.1:" + sim.address().port(),
                        sim.address().systemPath(),
                        USER.username(),
                        USER.password(),
                        // Python turns a redirected POST into a GET, so sushy gets no session from such a BMC.
                        vendor.has(Quirk.REDIRECTS_LOGIN) ? "BasicAuth" : "SessionAuth",
                        steps)
                .redirectErrorStream(true);
        python.environment().put("no_proxy", "127.0.0.1");
        Process process = python.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertEquals(0, await(process.onExit()).exitValue(), output);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = ".*_IPMI")
    void setsTheBootDeviceAndThePower(Vendor vendor) throws IOException {
        sushy(
                vendor,
                "system.set_system_boot_options(sushy.BOOT_SOURCE_TARGET_PXE, sushy.BOOT_SOURCE_ENABLED_ONCE, sushy.BOOT_SOURCE_MODE_UEFI)");
        assertEquals(new Chassis.BootOverride(BootDevice.NETWORK, BootMode.UEFI), chassis.bootOverride());
        sushy(vendor, "system.reset_system(sushy.RESET_ON)");
        assertTrue(chassis.isOn());
        sushy(vendor, "system.reset_system(sushy.RESET_FORCE_OFF)");
        assertFalse(chassis.isOn());
    }

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.MATCH_NONE,
            names = {".*_IPMI", "PLAIN", "HUAWEI"})
    void insertsAndEjectsAnIso(Vendor vendor) throws IOException {
        sushy(vendor, "cd().insert_media('%s'); assert cd().image == '%1$s' and cd().inserted".formatted(ISO));
        sushy(vendor, "cd().eject_media(); cd(); assert not cd().inserted");
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = ".*_IPMI")
    void stagesABiosAttribute(Vendor vendor) throws IOException {
        sushy(vendor, """
                times = system.bios.supported_apply_times
                system.bios.set_attributes({'ProcTurboMode': 'Disabled'}, apply_time=times[0] if times else None)
                """);
        assertEquals(Map.of("ProcTurboMode", "Disabled"), chassis.bios().pending());
    }

    /** This release of sushy reads neither the job that outlasts Dell's task, nor Supermicro's answer. */
    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.MATCH_NONE,
            names = {".*_IPMI", "IDRAC", "SUPERMICRO"})
    void updatesTheBios(Vendor vendor) throws IOException {
        String file = new FirmwareImage(Part.BIOS, TestChassis.HARDWARE.model(), "2.0").text();
        int port = await(vertx.createHttpServer()
                        .requestHandler(request -> request.response().end(file))
                        .listen(0, "127.0.0.1"))
                .actualPort();
        sushy(vendor, """
                task = root.get_update_service().simple_update('http://127.0.0.1:%d/bios.bin').task
                # root.get_task_monitor needs the standard's message registries, which Debian's package leaves out.
                monitor = sushy.taskmonitor.TaskMonitor(system._conn, task.task_monitor)
                monitor.wait(60)
                assert monitor.response.json()['TaskState'] == 'Completed', monitor.response.json()
                system.reset_system(sushy.RESET_ON)
                """.formatted(port));
        await(chassis.firmware().settled());
        sushy(vendor, """
                assert system.bios_version == '2.0', system.bios_version
                parts = root.get_update_service().firmware_inventory.get_members()
                assert {part.identity: part.version for part in parts} == {'BIOS': '2.0', 'BMC': '1.00'}
                """);
        assertEquals(new FlashChips.Counts(1, 1, 0, 0, 0), chassis.firmware().counts());
    }
}
