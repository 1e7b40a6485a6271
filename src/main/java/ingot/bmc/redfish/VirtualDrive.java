package ingot.bmc.redfish;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One virtual drive of a BMC, as it was last read. */
record VirtualDrive(RedfishReply resource) {
    String path() {
        return resource.path();
    }

    boolean takesCd() {
        List<String> types = Json.strings(body().path("MediaTypes"));
        if (!types.isEmpty()) return types.contains("CD") || types.contains("DVD");
        String id = Json.lowerCase(body().path("Id").asText(Json.id(body())));
        return id.startsWith("cd") || id.startsWith("dvd");
    }

    /**
     * Returns the link of the named action, or an empty string if the drive lacks the action and is changed by PATCH.
     */
    String action(String name) {
        return body().path("Actions")
                .path("#VirtualMedia." + name)
                .path("target")
                .asText("");
    }

    /**
     * Returns whether the drive is empty. An image's name alone proves nothing, since some BMCs keep it after an eject.
     */
    boolean isEmpty() {
        if (body().path("Inserted").asBoolean()) return false;
        boolean statesNeither = !body().has("Inserted") && !body().has("ConnectedVia");
        return image() == null || !(statesNeither || isConnected());
    }

    boolean isDisconnected() {
        return body().path("ConnectedVia").asText("").equals("NotConnected");
    }

    /**
     * Returns whether the drive may contain that file. Only the file name is compared, because BMCs show the image's
     * URL in their own spelling or not at all.
     */
    boolean mayContain(String fileName) {
        String image = image();
        return image == null || image.contains(fileName);
    }

    boolean contains(URI url) {
        String path = url.getRawPath();
        return !isEmpty()
                && body().path("Inserted").asBoolean(true)
                && mayContain(path.substring(path.lastIndexOf('/') + 1));
    }

    private boolean isConnected() {
        return body().path("ConnectedVia").isTextual() && !isDisconnected();
    }

    private @Nullable String image() {
        String image = body().path("Image").asText("").strip();
        return image.isEmpty() || image.equals("None") ? null : image;
    }

    private JsonNode body() {
        return resource.body();
    }
}
