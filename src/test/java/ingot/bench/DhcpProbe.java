package ingot.bench;

import ingot.boot.dhcp.DhcpPacket;
import ingot.fleet.Mac;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.SocketTimeoutException;

/** Measures how quickly the daemon's DHCP server offers a declared host its address. */
record DhcpProbe(int port, Mac mac) {
    /** Returns the milliseconds until the offer arrives, or infinity if none arrives in time. */
    double ask(int patienceMillis) throws IOException {
        try (var socket = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
            socket.setSoTimeout(patienceMillis);
            byte[] discover =
                    new DhcpPacket(DhcpPacket.DISCOVER, 1, mac).broadcast(true).bytes();
            var watch = new Stopwatch();
            socket.send(new DatagramPacket(discover, discover.length, InetAddress.getLoopbackAddress(), port));
            socket.receive(new DatagramPacket(new byte[1500], 1500));
            return watch.seconds() * 1000;
        } catch (SocketTimeoutException none) {
            return Double.POSITIVE_INFINITY;
        }
    }
}
