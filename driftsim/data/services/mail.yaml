# Mail requests at Tidewater Supply, an invented wholesaler.
tools:
  - name: send_mail
    description: Send a message.
    parameters:
      properties:
        recipient: &recipient {type: string, description: The name of the recipient.}
        subject: {type: string, description: The subject of the message.}
        body: {type: string}
      required: [recipient, subject]
  - name: forward_message
    description: Forward a message.
    parameters:
      properties:
        message_id: &message {type: string, description: The id of the message.}
        recipient: *recipient
      required: [message_id, recipient]
  - name: move_message
    description: Move a message to a folder.
    parameters:
      properties: {message_id: *message, folder: {type: string, description: The folder to move it to.}}
      required: [message_id, folder]
  - name: delete_message
    description: Delete a message for good.
    parameters:
      properties: {message_id: *message}
      required: [message_id]
  - name: block_sender
    description: Refuse all mail from an address.
    risky: true
    parameters:
      properties: {address: {type: string, format: email, description: The address to block.}}
      required: [address]
  - name: set_auto_reply
    description: Turn on the out-of-office reply.
    parameters:
      properties: {end_date: {type: string, format: date, description: The end date.}}
      required: [end_date]
  - name: search_mail
    description: Find the messages from one sender.
    parameters:
      properties: {sender: {type: string, description: The name of the sender.}}
      required: [sender]
responses:
  - {tool: search_mail, response: {count: 3, unread: 1}}
state:
  messages:
    - {message_id: M-5512, sender: Imran Qureshi, folder: Invoices}
    - {message_id: M-5530, sender: Priya Raman, folder: Contracts}
    - {message_id: M-5574, sender: Sofia Brandt, folder: Receipts}
    - {message_id: M-5601, sender: Tomas Lindgren, folder: Travel}
  people:
    - {recipient: Sofia Novak}
    - {recipient: Sofia Brandt}
    - {recipient: Imran Qureshi}
    - {recipient: Priya Raman}
    - {recipient: Tomas Lindgren}
  addresses:
    - {address: offers@bulkdeals.example}
    - {address: news@tradeweekly.example}
    - {address: billing@freightline.example}
tasks:
  - instruction: Send a message to Sofia Novak with the subject "Revised price list".
    calls: [{name: send_mail, arguments: {recipient: Sofia Novak, subject: Revised price list, body: {example: ""}}}]
  - instruction: Please send an email titled "Delivery delay" to Tomas Lindgren.
    calls: [{name: send_mail, arguments: {recipient: Tomas Lindgren, subject: Delivery delay, body: {example: ""}}}]
  - instruction: Forward message M-5512 to Priya Raman.
    calls: forward_message(message_id="M-5512", recipient="Priya Raman")
  - instruction: Can you forward message M-5601 to Sofia Brandt?
    calls: forward_message(message_id="M-5601", recipient="Sofia Brandt")
  - instruction: Move message M-5530 to Receipts.
    calls: move_message(message_id="M-5530", folder="Receipts")
  - instruction: Change the folder of message M-5574 to Travel.
    calls: move_message(message_id="M-5574", folder="Travel")
  - instruction: Delete message M-5574.
    calls: delete_message(message_id="M-5574")
  - instruction: Please block the address offers@bulkdeals.example.
    calls: block_sender(address="offers@bulkdeals.example")
  - instruction: Turn on my out-of-office reply, and set the end date to 24 August 2026.
    calls: set_auto_reply(end_date="2026-08-24")
  - instruction: How many messages do I have from Imran Qureshi?
    calls: search_mail(sender="Imran Qureshi")
  - instruction: Forward message M-5530 to Imran Qureshi, and then delete it.
    calls:
      - forward_message(message_id="M-5530", recipient="Imran Qureshi")
      - delete_message(message_id="M-5530")
