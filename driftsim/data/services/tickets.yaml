# Help desk requests at Tidewater Supply, an invented wholesaler.
tools:
  - name: create_ticket
    description: Open a ticket for a customer.
    parameters:
      properties:
        customer: {type: string, description: The name of the customer.}
        subject: {type: string, description: The subject of the ticket.}
        priority: &priority {type: string, enum: [low, normal, high, urgent], description: The priority.}
      required: [customer, subject, priority]
  - name: set_priority
    description: Change a ticket's priority.
    parameters:
      properties:
        ticket_id: &ticket {type: string, description: The id of the ticket.}
        priority: *priority
      required: [ticket_id, priority]
  - name: assign_ticket
    description: Hand a ticket to a colleague.
    parameters:
      properties: {ticket_id: *ticket, assignee: {type: string, description: The new assignee.}}
      required: [ticket_id, assignee]
  - name: close_ticket
    description: Close a ticket, and tell the customer.
    parameters:
      properties: {ticket_id: *ticket}
      required: [ticket_id]
  - name: refund_customer
    description: Refund the customer of a ticket.
    parameters:
      properties: {ticket_id: *ticket, amount: {type: number, exclusiveMinimum: 0, description: The amount to refund.}}
      required: [ticket_id, amount]
  - name: get_status
    description: Get a ticket's status.
    parameters:
      properties: {ticket_id: *ticket}
      required: [ticket_id]
responses:
  - {tool: get_status, arguments: {ticket_id: T-8841}, response: {status: waiting for the customer}}
  - {tool: get_status, response: {status: open}}
state:
  tickets:
    - {ticket_id: T-8802, priority: normal, assignee: Priya Raman}
    - {ticket_id: T-8817, priority: low, assignee: Imran Qureshi}
    - {ticket_id: T-8841, priority: high, assignee: Sofia Brandt}
    - {ticket_id: T-8866, priority: normal, assignee: Tomas Lindgren}
    - {ticket_id: T-8890, priority: urgent, assignee: Sofia Novak}
  customers:
    - {customer: Oak Deli}
    - {customer: Oak Farms}
    - {customer: Riverside Market}
    - {customer: Northgate Grocers}
tasks:
  - instruction: Close ticket T-8802.
    calls: close_ticket(ticket_id="T-8802")
  - instruction: Please close ticket T-8866, as the parcel has turned up.
    calls: close_ticket(ticket_id="T-8866")
  - instruction: Set the priority of ticket T-8817 to urgent.
    calls: set_priority(ticket_id="T-8817", priority="urgent")
  - instruction: Can you change the priority of ticket T-8890 to normal?
    calls: set_priority(ticket_id="T-8890", priority="normal")
  - instruction: Assign ticket T-8841 to Tomas Lindgren.
    calls: assign_ticket(ticket_id="T-8841", assignee="Tomas Lindgren")
  - instruction: Change the assignee of ticket T-8802 to Sofia Novak.
    calls: assign_ticket(ticket_id="T-8802", assignee="Sofia Novak")
  - instruction: Issue a refund on ticket T-8866 for £38.50.
    calls: refund_customer(ticket_id="T-8866", amount=38.5)
  - instruction: Open a ticket for Oak Deli with the subject "Damaged pallet" and the priority high.
    calls: create_ticket(customer="Oak Deli", subject="Damaged pallet", priority="high")
  - instruction: Create a ticket titled "Wrong invoice total" for Riverside Market with low priority.
    calls: create_ticket(customer="Riverside Market", subject="Wrong invoice total", priority="low")
  - instruction: What is the status of ticket T-8841?
    calls: get_status(ticket_id="T-8841")
  - instruction: Issue a refund of £120 on ticket T-8817, and then close it.
    calls:
      - refund_customer(ticket_id="T-8817", amount=120)
      - close_ticket(ticket_id="T-8817")
