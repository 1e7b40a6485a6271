package ingot.bmc.redfish;

import static ingot.bmc.redfish.FakeBmc.ROOT;
import static ingot.bmc.redfish.FakeBmc.SYSTEM;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.bmc.Bmc.BootDevice;
import ingot.bmc.redfish.FakeBmc.Answer;
import ingot.fleet.BmcSpec;
import ingot.fleet.BmcTuning;
import ingot.fleet.BootMode;
import io.vertx.core.json.JsonObject;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests one-time boot from a virtual CD and by UEFI HTTP. */
class BootTargetTest extends OnFake {
    private static final String TARGET = "BootSourceOverrideTarget";
    private static final String ALLOWED = TARGET + "@Redfish.AllowableValues";
    private static final String IMPORT = "POST /import";
    private static final URI LOADER = URI.create("http://192.0.2.1/boot.efi");

    private JsonObject boot() {
        return fake.tree.get(SYSTEM).getJsonObject("Boot");
    }

    private void idrac(String firmware) {
        fake.put(SYSTEM, "{'Manufacturer': 'Dell Inc.', 'Links': {'ManagedBy': [<" + ROOT + "/iDRAC.Embedded.1>]}}");
        fake.put(ROOT + "/iDRAC.Embedded.1", """
                {'FirmwareVersion': '%s', 'Actions': {'Oem': {
                 '#OemManager.ImportSystemConfigurationPreview': {'target': '/preview'},
                 '#OemManager.ImportSystemConfiguration': {'target': '/import'}}}}""".formatted(firmware));
        fake.on(IMPORT, request -> Answer.of(204));
    }

    @ParameterizedTest
    @CsvSource({
        "Supermicro, SYS-1029P, Cd UsbCd, UsbCd",
        "Supermicro, ARS-111GL-NHR, Cd UsbCd, Cd",
        "Supermicro, Super Server, UsbCd CD/DVD, CD/DVD",
        "Contoso, 3500, UsbCd Cd, Cd"
    })
    void picksTheTargetThatBootsAVirtualCd(String maker, String model, String allowed, String target) {
        fake.tree.get(SYSTEM).put("Manufacturer", maker).put("Model", model);
        boot().put(ALLOWED, List.of(allowed.split(" ", -1)));
        await(bmc.bootOnce(BootDevice.CD, BootMode.UEFI));
        assertEquals(target, boot().getString(TARGET));
    }

    @Test
    void aHostsOwnTargetWinsOverTheVendorTable() {
        idrac("5.10.00.00");
        var tuning = new BmcTuning(null, Duration.ZERO, true, "UefiCd", false);
        var spec = new BmcSpec(fake.address(SYSTEM), "bmc", new BmcSpec.Trust.SystemStore(), null, tuning);
        await(redfish(vertx, PATIENT).open(spec, ADMIN).bootOnce(BootDevice.CD, BootMode.UEFI));
        assertEquals("UefiCd", boot().getString(TARGET));
    }

    @ParameterizedTest
    @CsvSource({"5.10.00.00, " + IMPORT, "1.20.25.00, " + IMPORT, "7.10.30.00, " + FakeBmc.PATCH_SYSTEM})
    void onlySomeIdracsAreTrustedWithTheStandardTarget(String firmware, String route) {
        idrac(firmware);
        await(bmc.bootOnce(BootDevice.CD, BootMode.UEFI));
        assertEquals(List.of(route), fake.changes());
    }

    @Test
    void anImportNamesTheVirtualCdAndFollowsAChangeOfMode() {
        idrac("5.10.00.00");
        fake.on(IMPORT, request -> Answer.of(request.body().encode().contains("[\"ALL\"]") ? 204 : 400));
        await(bmc.bootOnce(BootDevice.CD, BootMode.BIOS));
        assertEquals(List.of(FakeBmc.PATCH_SYSTEM, IMPORT, IMPORT), fake.changes());
        assertEquals("Legacy", boot().getString("BootSourceOverrideMode"));
        String profile = fake.heard(IMPORT).get(1).body().getString("ImportBuffer");
        assertTrue(profile.contains("FQDD=\"iDRAC.Embedded.1\"") && profile.contains("Device\">VCD-DVD<"), profile);
    }

    @Test
    void readsTheAllowedTargetsInTheSettingsToo() {
        fake.put(SYSTEM, "{'@Redfish.Settings': {'SettingsObject': </settings>}}");
        fake.put("/settings", "{'Boot': {'" + ALLOWED + "': ['Pxe']}}");
        assertEquals(
                rejected("The system does not offer the boot target Cd."),
                fault(bmc.bootOnce(BootDevice.CD, BootMode.UEFI)));
    }

    @Test
    void setsAnHttpBootUrlAndClearsItWhereDhcpIsToGiveOne() {
        boot().putNull("HttpBootUri");
        await(bmc.bootOnceFrom(LOADER));
        assertEquals("UefiHttp", boot().getString(TARGET));
        assertEquals(LOADER.toString(), boot().getString("HttpBootUri"));
        await(bmc.bootOnce(BootDevice.HTTP, BootMode.UEFI));
        assertNull(boot().getString("HttpBootUri"));
    }

    @Test
    void namesWhatHttpBootLacks() {
        assertEquals(
                rejected("The system takes no URL for HTTP boot: it has no HttpBootUri."),
                fault(bmc.bootOnceFrom(LOADER)));
        assertEquals(
                rejected("HTTP boot needs UEFI, and the boot mode is BIOS."),
                fault(bmc.bootOnce(BootDevice.HTTP, BootMode.BIOS)));
        assertEquals(List.of(), fake.changes());
    }
}
