package ingot.simulator.redfish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.bmc.redfish.OnVertx;
import ingot.fleet.FirmwareSpec.Part;
import ingot.simulator.SimulatedBmc;
import ingot.simulator.TestChassis;
import ingot.simulator.Vendor;
import ingot.simulator.flash.FirmwareImage;
import io.vertx.core.http.HttpMethod;
import java.time.InstantSource;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests that the simulated BMCs refuse the updates that their models are reported to refuse. */
class UpdateServiceTest extends OnVertx {
    private static final String FORM =
            """
            --b\r
            Content-Disposition: form-data; name="UpdateParameters"\r
            Content-Type: application/json\r
            \r
            {"Targets": []}\r
            --b\r
            Content-Disposition: form-data; name="UpdateFile"; filename="a.bin"\r
            Content-Type: application/octet-stream\r
            \r
            %s\r
            --b--\r
            """.formatted(new FirmwareImage(Part.BIOS, TestChassis.HARDWARE.model(), "2.0").text());

    private final TestChassis chassis = new TestChassis();
    private SimulatedBmc sim;

    private void start(Vendor vendor) {
        sim = await(RedfishBmc.start(vertx, chassis, vendor, ADMIN, false, 0, InstantSource.system()));
    }

    private int send(HttpMethod method, String path, String form, boolean chunked) {
        byte[] login = (ADMIN.username() + ":" + ADMIN.password()).getBytes(UTF_8);
        return await(vertx.createHttpClient()
                        .request(method, sim.address().port(), "127.0.0.1", path)
                        .compose(request -> request.setChunked(chunked)
                                .putHeader(
                                        "Authorization",
                                        "Basic " + Base64.getEncoder().encodeToString(login))
                                .putHeader("Content-Type", "multipart/form-data; boundary=b")
                                .send(form)))
                .statusCode();
    }

    @ParameterizedTest
    @CsvSource({
        "PLAIN, /redfish/v1/UpdateService/upload, true, 202",
        "IDRAC, /redfish/v1/UpdateService/MultipartUpload, false, 202",
        "IDRAC, /redfish/v1/UpdateService/MultipartUpload, true, 411",
        "IDRAC, /redfish/v1/UpdateService/upload, false, 404",
        "ILO, /redfish/v1/UpdateService/upload/, false, 404",
        "LENOVO, /mfwupdate, false, 400",
        "SUPERMICRO, /redfish/v1/UpdateService/upload, false, 400"
    })
    void answersAPushWithoutClaimOrTarget(Vendor vendor, String path, boolean chunked, int status) {
        start(vendor);
        assertEquals(status, send(HttpMethod.POST, path, FORM, chunked));
        assertEquals(status == 202 ? 1 : 0, chassis.firmware().counts().uploads());
    }

    @ParameterizedTest
    @CsvSource({"UpdateFile, file", "UpdateParameters, parameters", "application/json, text/plain", "[], ["})
    void refusesWrongParts(String right, String wrong) {
        start(Vendor.PLAIN);
        assertEquals(400, send(HttpMethod.POST, "/redfish/v1/UpdateService/upload", FORM.replace(right, wrong), false));
    }

    @Test
    void lenovoDropsAFinishedTaskWhenItsMonitorIsRead() {
        start(Vendor.LENOVO);
        chassis.firmware().addFinishedTask();
        assertEquals(200, send(HttpMethod.GET, "/redfish/v1/TaskService/Tasks/1", "", false));
        assertEquals(200, send(HttpMethod.GET, "/redfish/v1/TaskService/TaskMonitors/1", "", false));
        assertEquals(404, send(HttpMethod.GET, "/redfish/v1/TaskService/Tasks/1", "", false));
    }
}
