package ingot.boot.http;

import static java.util.Objects.requireNonNullElse;

import ingot.boot.image.FirmwareCache;
import ingot.fleet.Profile;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.nio.file.Path;

/** Serves firmware files to the BMCs that pull them, and passes every other request on to {@code others}. */
record FirmwareRoutes(FirmwareCache firmware, Handler<HttpServerRequest> others) implements Handler<HttpServerRequest> {
    @Override
    public void handle(HttpServerRequest request) {
        boolean reads =
                request.method().equals(HttpMethod.GET) || request.method().equals(HttpMethod.HEAD);
        Profile.Image file = reads ? firmware.offeredAt(requireNonNullElse(request.path(), "")) : null;
        if (file == null) {
            others.handle(request);
            return;
        }
        Path copy = firmware.intactCopy(file);
        if (copy == null) TextReplies.text(request, 503, "The firmware file is not verified yet.\n");
        else FileReply.send(request, copy, length -> {}, () -> {});
    }
}
