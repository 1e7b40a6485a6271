package ingot.boot.http;

import ingot.boot.BootCatalog;
import ingot.boot.BootFile;
import ingot.boot.BootHost;
import ingot.boot.BootSettings;
import ingot.boot.Platform;
import ingot.fleet.Mac;
import java.net.URI;

/** Builds the URLs on the plain HTTP port that a host is given through DHCP or its BMC. */
public final class BootUrls {
    private BootUrls() {}

    public static String script(BootSettings.Advertised server, Mac mac) {
        return at(server, LoaderScripts.path(BootFile.folder(mac)));
    }

    public static String loader(BootSettings.Advertised server, Platform platform, BootHost host) {
        BootFile loader = BootCatalog.loader(platform, host);
        return at(server, host.mac().equals(Mac.UNKNOWN) ? "/" + loader.name() : "/boot/" + loader.pathFor(host.mac()));
    }

    public static URI iso(BootSettings.Advertised server, String attempt, String key) {
        return URI.create(at(server, DownloadRoutes.isoPath(attempt, key)));
    }

    public static String at(BootSettings.Advertised server, String path) {
        return "http://" + server.address() + ":" + server.port() + path;
    }
}
