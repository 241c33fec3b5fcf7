// The same two incidents as four products report them. The sandbox lists `C2` on port 443.

export const [C2, WORKSTATION, SERVER] = ['192.0.2.1', '10.0.0.5', '10.0.0.20'];

interface Flow {
	from: [address: string, port: number];
	to: [address: string, port: number];
}

export const BEACON: Flow = { from: [WORKSTATION, 51234], to: [C2, 443] };
export const INBOUND_ATTEMPT: Flow = { from: [C2, 51234], to: [SERVER, 22] };

const isBeacon = (flow: Flow) => flow === BEACON;

/** Sysmon's is XML, as Windows forwards it. */
export const VENDOR_EVENTS: Record<string, (flow: Flow) => object | string> = {
	Wazuh: (flow) => {
		const [[srcip, srcport], [dstip, dstport]] = [flow.from, flow.to];
		const rule = { id: '5710', level: 5, pci_dss: ['10.2.4.1'] };
		const agent = { id: '007', name: 'pc7.corp.example', ip: isBeacon(flow) ? srcip : dstip };
		const eventdata = {
			...{ image: 'C:\\\\Temp\\\\run.exe', initiated: 'true', sourceIp: srcip },
			...{ sourcePort: `${srcport}`, destinationIp: dstip, destinationPort: `${dstport}` },
		};
		const event = isBeacon(flow)
			? { data: { win: { system: { computer: agent.name, eventID: '3' }, eventdata } } }
			: {
					data: { srcip, srcport: `${srcport}`, dstuser: 'root' },
					full_log: `Jan  5 10:00:00 pc7 sshd[7]: Failed password for root from ${srcip} port ${srcport} ssh2`,
				};
		return { rule, agent, manager: { name: 'wazuh.corp.example' }, ...event };
	},
	Defender: (flow) => {
		const [local, remote] = isBeacon(flow) ? [flow.from, flow.to] : [flow.to, flow.from];
		return {
			DeviceName: 'pc7.corp.example',
			ActionType: isBeacon(flow) ? 'ConnectionSuccess' : 'InboundConnectionAccepted',
			...{ RemoteIP: remote[0], RemotePort: remote[1], RemoteUrl: '', RemoteIPType: 'Public' },
			...{ LocalIP: local[0], LocalPort: local[1], Protocol: 'Tcp' },
			InitiatingProcessAccountUpn: 'ann@corp.example',
		};
	},
	Suricata: ({ from: [src_ip, src_port], to: [dest_ip, dest_port] }) => ({
		...{ event_type: 'alert', src_ip, src_port, dest_ip, dest_port, proto: 'TCP' },
		direction: 'to_server',
		alert: { action: 'allowed', signature_id: 1000001, signature: 'A test rule' },
		flow: { src_ip, src_port, dest_ip, dest_port, bytes_toserver: 443 },
	}),
	Sysmon: (flow) => {
		const data = {
			...{ Image: 'C:\\Temp\\run.exe', User: 'CORP\\j.green', Initiated: isBeacon(flow) },
			...{ SourceIp: flow.from[0], SourcePort: flow.from[1], SourcePortName: '-' },
			...{ DestinationIp: flow.to[0], DestinationPort: flow.to[1], DestinationHostname: '-' },
		};
		const fields = Object.entries(data).map(
			([key, value]) => `<Data Name='${key}'>${value}</Data>`,
		);
		return `<Event xmlns='http://schemas.example/event'><System><EventID>3</EventID><Computer>pc7.corp.example</Computer></System><EventData>${fields.join('')}</EventData></Event>`;
	},
};
