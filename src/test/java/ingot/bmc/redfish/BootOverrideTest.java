package ingot.bmc.redfish;

import static ingot.bmc.redfish.FakeBmc.PATCH_SYSTEM;
import static ingot.bmc.redfish.FakeBmc.READ_SYSTEM;
import static ingot.bmc.redfish.FakeBmc.SYSTEM;
import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.bmc.Bmc.BootDevice;
import ingot.bmc.Bmc.ReadBack;
import ingot.bmc.redfish.FakeBmc.Answer;
import ingot.bmc.redfish.FakeBmc.Heard;
import ingot.fleet.BootMode;
import ingot.status.report.BmcFault.Kind;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests how the Redfish driver writes a one-time boot override, with ETags and settings resources. */
class BootOverrideTest extends OnFake {
    private static final String SETTINGS = SYSTEM + "/Settings";
    private static final String TARGET = "BootSourceOverrideTarget";
    private static final String ENABLED = "BootSourceOverrideEnabled";
    private static final String MODE = "BootSourceOverrideMode";
    private static final JsonObject PXE = JsonObject.of(TARGET, "Pxe", ENABLED, "Once");
    private static final JsonObject PXE_UEFI = PXE.copy().put(MODE, "UEFI");

    private final JsonObject boot = fake.tree.get(SYSTEM).getJsonObject("Boot");

    private CompletionStage<ReadBack> pxe() {
        return bmc.bootOnce(BootDevice.NETWORK, BootMode.UEFI);
    }

    private List<JsonObject> written(String path) {
        return fake.heard("PATCH " + path).stream()
                .map(request -> request.body().getJsonObject("Boot"))
                .toList();
    }

    private static String tagOf(Heard request) {
        return Objects.requireNonNullElse(request.headers().get("If-Match"), "none");
    }

    private List<String> tags(String path) {
        return fake.heard("PATCH " + path).stream().map(BootOverrideTest::tagOf).toList();
    }

    private void addSettings(JsonObject pending) {
        fake.put(SYSTEM, "{'@odata.etag': 'system', '@Redfish.Settings': {'SettingsObject': <" + SETTINGS + ">}}");
        fake.put(SETTINGS, "{'@odata.etag': 'settings', 'Boot': " + pending + "}");
    }

    @Test
    void sendsTargetAndEnabledAlwaysAndTheModeIfItDiffers() {
        await(pxe());
        await(bmc.bootOnce(BootDevice.DISK, BootMode.BIOS));
        assertEquals(List.of(PXE, JsonObject.of(TARGET, "Hdd", ENABLED, "Once", MODE, "Legacy")), written(SYSTEM));
        assertEquals("Hdd, once, Legacy", await(bmc.diagnose()).bootOverride());
    }

    @Test
    void sendsNoModeWhereThereIsNone() {
        boot.remove(MODE);
        await(bmc.bootOnce(BootDevice.NETWORK, BootMode.BIOS));
        assertEquals(List.of(PXE), written(SYSTEM));
    }

    @Test
    void addsTheModeWhereItIsDemanded() {
        fake.next(PATCH_SYSTEM, Answer.error(400, "Base.1.5.PropertyMissing"));
        await(pxe());
        assertEquals(List.of(PXE, PXE_UEFI), written(SYSTEM));
    }

    @Test
    void putsBackAModeThatChangesWithTheTarget() {
        fake.on(PATCH_SYSTEM, request -> {
            boot.put(MODE, "Legacy");
            return Answer.USUAL;
        });
        await(pxe());
        assertEquals(PXE_UEFI, boot);
    }

    @Test
    void aTargetThatIsShownButDisabledIsNoOverride() {
        boot.put(TARGET, "Pxe");
        fake.on(PATCH_SYSTEM, request -> Answer.of(204));
        assertEquals("none", await(bmc.diagnose()).bootOverride());
        assertEquals(ReadBack.ODD, await(pxe()));
    }

    /** Makes the BMC show this value, whatever is written. */
    private void alwaysShow(String property, String value) {
        fake.on(PATCH_SYSTEM, request -> {
            Answer answer = fake.usual(request);
            boot.put(property, value);
            return answer;
        });
    }

    @ParameterizedTest
    @CsvSource({TARGET + ", UefiBootNext", ENABLED + ", Continuous", MODE + ", Legacy"})
    void aWriteThatWasAcceptedStandsHoweverItIsShown(String property, String value) {
        assertEquals(ReadBack.AS_WRITTEN, await(pxe()));
        alwaysShow(property, value);
        assertEquals(ReadBack.ODD, await(pxe()));
    }

    @Test
    void aWriteThatIsShownOddlyStandsIfTheModeIsThenRefused() {
        fake.next(PATCH_SYSTEM, Answer.of(204), Answer.error(400, "Base.1.8.PropertyNotWritable"));
        assertEquals(ReadBack.ODD, await(pxe()));
    }

    @Test
    void endsAnOverrideThatIsInForceAndNoOther() {
        boot.put(TARGET, "Pxe").put(ENABLED, "Continuous");
        await(bmc.endOverride());
        await(bmc.endOverride());
        assertEquals(List.of(JsonObject.of(ENABLED, "Disabled")), written(SYSTEM));
    }

    @Test
    void pointsAnOverrideThatCannotEndAtTheDisk() {
        alwaysShow(ENABLED, "Continuous");
        await(pxe());
        await(bmc.endOverride());
        assertEquals("Hdd, continuous, UEFI", await(bmc.diagnose()).bootOverride());
    }

    @Test
    void anOverrideThatTheBmcRefusesToEndIsNoFailureButABusyBmcIs() {
        await(pxe());
        fake.next(PATCH_SYSTEM, Answer.of(503), Answer.of(400), Answer.of(400), Answer.of(400));
        assertEquals(Kind.BUSY, fault(bmc.endOverride()).kind());
        await(bmc.endOverride());
        assertEquals(5, written(SYSTEM).size());
    }

    @Test
    void pointsAnOverrideAtTheDiskOnceIfTheBmcTakesNothingElse() {
        await(pxe());
        fake.next(PATCH_SYSTEM, Answer.of(400), Answer.of(400));
        await(bmc.endOverride());
        assertEquals("Hdd, once, UEFI", await(bmc.diagnose()).bootOverride());
    }

    @ParameterizedTest
    @CsvSource({"UEFI, UefiHdd", "BIOS, Hdd"})
    void prefersTheDiskTargetOfTheBootMode(BootMode mode, String target) {
        boot.put(TARGET + "@Redfish.AllowableValues", List.of("Pxe", "Hdd", "UefiHdd"))
                .remove(MODE);
        await(bmc.bootOnce(BootDevice.DISK, mode));
        assertEquals(target, boot.getString(TARGET));
    }

    @Test
    void writesWhereARefusalSaysThatTheChangeBelongs() {
        fake.put(SYSTEM + "/SD", "{'@odata.etag': 'future'}");
        fake.on(PATCH_SYSTEM, request -> Answer.of(400, """
                {'error': {'@Message.ExtendedInfo': [{'MessageId': 'Ami.1.0.OperationSupportedInFutureStateURI',
                 'MessageArgs': ['Boot', '/redfish/v1/Systems/1/SD']}]}}"""));
        await(pxe());
        assertEquals(PXE_UEFI, fake.tree.get(SYSTEM + "/SD").getJsonObject("Boot"));
        assertEquals("future", tags(SYSTEM + "/SD").get(0));
    }

    @Test
    void namesWhatASystemCannotDo() {
        boot.put(TARGET + "@Redfish.AllowableValues", List.of("None", "Hdd"));
        assertEquals(rejected("The system does not offer the boot target Pxe."), fault(pxe()));
        boot.clear();
        assertEquals(rejected("The system has no one-time boot override."), fault(pxe()));
        assertEquals(List.of(), written(SYSTEM));
    }

    @Test
    void aSelfTestInProgressIsBusy() {
        fake.next(PATCH_SYSTEM, Answer.error(400, "iLO.2.14.UnableToModifyDuringSystemPOST"));
        assertEquals(Kind.BUSY, fault(pxe()).kind());
        assertEquals(List.of(PXE), written(SYSTEM));
    }

    @Test
    void aLostWriteIsSettledByReading() {
        fake.next(PATCH_SYSTEM, Answer.DROP_REQUEST, Answer.DROP_REPLY);
        assertEquals(Kind.SILENT, fault(pxe()).kind());
        await(pxe());
        assertEquals(List.of(PXE, PXE), written(SYSTEM));
    }

    @ParameterizedTest(name = "header {0}, body {1}, takes {2}")
    @CsvSource(delimiter = '|', textBlock = """
            "h"   | "b" | "h"  | "h"
                  | "b" | "b"  | "b"
            ""    |     | none | none
            W/"h" |     | "h"  | W/"h" W/"h" "h"
            W/"h" |     | none | W/"h" W/"h" "h" none
            """)
    void findsTheTagThatTheBmcTakes(@Nullable String header, @Nullable String body, String taken, String tried) {
        fake.tree.get(SYSTEM).put("@odata.etag", body);
        fake.on(READ_SYSTEM, request -> fake.usual(request).with("ETag", header));
        fake.on(PATCH_SYSTEM, request -> tagOf(request).equals(taken) ? Answer.USUAL : Answer.of(412));
        await(pxe());
        assertEquals(tried, String.join(" ", tags(SYSTEM)));
    }

    @Test
    void fetchesAFreshTagAfterAStaleOne() {
        fake.put(SYSTEM, "{'@odata.etag': 'old'}");
        fake.on(PATCH_SYSTEM, request -> {
            fake.put(SYSTEM, "{'@odata.etag': 'new'}");
            return tagOf(request).equals("new") ? Answer.USUAL : Answer.of(412);
        });
        await(pxe());
        assertEquals(List.of("old", "new"), tags(SYSTEM));
    }

    @Test
    void givesUpWhereNoTagWillDo() {
        fake.on(PATCH_SYSTEM, request -> Answer.of(428));
        assertEquals(rejected("The BMC answered HTTP 428 to a request to set the boot device."), fault(pxe()));
    }

    @Test
    void writesEachPropertyWhereItIsShownWithThatResourcesTag() {
        boot.put(MODE, "Legacy");
        addSettings(JsonObject.of(MODE, "Legacy"));
        await(pxe());
        assertEquals(List.of(JsonObject.of(MODE, "UEFI")), written(SETTINGS));
        assertEquals(List.of(PXE), written(SYSTEM));
        assertEquals(List.of("settings"), tags(SETTINGS));
        assertEquals(List.of("system"), tags(SYSTEM));
    }

    @Test
    void anOverrideThatIsPendingInTheSettingsCounts() {
        addSettings(JsonObject.of(TARGET, "None", ENABLED, "Disabled"));
        await(pxe());
        assertEquals(List.of(PXE), written(SETTINGS));
        assertEquals(List.of(), written(SYSTEM));
    }

    @Test
    void aModeThatIsAboutToChangeIsPutBack() {
        addSettings(JsonObject.of(MODE, "Legacy"));
        await(pxe());
        assertEquals(List.of(JsonObject.of(MODE, "UEFI")), written(SETTINGS));
    }

    @Test
    void aModeWithNoChangePendingIsLeftAlone() {
        addSettings(JsonObject.of().putNull(MODE));
        await(pxe());
        assertEquals(List.of(), written(SETTINGS));
    }

    @Test
    void writesToTheSystemWhatTheSettingsRefuse() {
        addSettings(JsonObject.of(TARGET, "None", ENABLED, "Disabled"));
        fake.on("PATCH " + SETTINGS, request -> Answer.error(400, "Base.1.8.PropertyNotWritable"));
        await(pxe());
        assertEquals(PXE_UEFI, boot);
    }
}
