# Sales requests at Tidewater Supply, an invented wholesaler.
tools:
  - name: assign_owner
    description: Give an account to another salesperson.
    parameters:
      properties:
        account: &account {type: string, description: The name of the account.}
        owner: {type: string, description: The new owner.}
      required: [account, owner]
  - name: set_discount
    description: Set an account's standing discount.
    parameters:
      properties:
        account: *account
        discount: {type: number, minimum: 0, maximum: 100, description: "The new discount, in percent."}
      required: [account, discount]
  - name: update_stage
    description: Move a deal to another stage.
    parameters:
      properties:
        deal_id: {type: string, description: The id of the deal.}
        stage: {type: string, enum: [qualified, proposal, negotiation, won, lost], description: The new stage.}
      required: [deal_id, stage]
  - name: create_deal
    description: Open a deal with an account.
    parameters:
      properties:
        account: *account
        amount: {type: number, description: The amount of the deal.}
        close_date: {type: string, format: date, description: The expected close date.}
      required: [account, amount, close_date]
  - name: add_contact
    description: Add a contact to an account.
    parameters:
      properties:
        account: *account
        contact_name: {type: string, description: The name of the contact.}
        email: {type: string, format: email, description: The email address of the contact.}
      required: [account, contact_name, email]
  - name: archive_account
    description: Archive an account, and close its deals.
    parameters:
      properties: {account: *account}
      required: [account]
  - name: get_balance
    description: Get what an account owes.
    parameters:
      properties: {account: *account}
      required: [account]
responses:
  - {tool: get_balance, response: {balance: 1840.5, currency: GBP}}
state:
  accounts:
    - {account: Harbor Foods, owner: Sofia Novak, discount: 4}
    - {account: Harbor Bakery, owner: Imran Qureshi, discount: 3}
    - {account: Maple Hotels, owner: Priya Raman, discount: 9}
    - {account: Maple Catering, owner: Tomas Lindgren, discount: 6}
    - {account: Juniper Pantry, owner: Sofia Novak, discount: 5}
    - {account: Summit Coffee, owner: Priya Raman, discount: 7}
  deals:
    - {deal_id: D-3107, stage: proposal, amount: 8200}
    - {deal_id: D-3152, stage: qualified, amount: 15000}
    - {deal_id: D-3188, stage: negotiation, amount: 4600}
    - {deal_id: D-3240, stage: proposal, amount: 21000}
tasks:
  - instruction: Change the owner of Harbor Foods to Priya Raman.
    calls: assign_owner(account="Harbor Foods", owner="Priya Raman")
  - instruction: Please reassign Maple Catering to Imran Qureshi.
    calls: assign_owner(account="Maple Catering", owner="Imran Qureshi")
  - instruction: Set the discount for Summit Coffee to 12%.
    calls: set_discount(account="Summit Coffee", discount=12)
  - instruction: Can you lower the discount for Maple Hotels to 7.5%?
    calls: set_discount(account="Maple Hotels", discount=7.5)
  - instruction: Set the stage of deal D-3107 to negotiation.
    calls: update_stage(deal_id="D-3107", stage="negotiation")
  - instruction: Move deal D-3152 to proposal.
    calls: update_stage(deal_id="D-3152", stage="proposal")
  - instruction: Open a deal for Juniper Pantry with an amount of 6,400 and a close date of 30 September 2026.
    calls: create_deal(account="Juniper Pantry", amount=6400, close_date="2026-09-30")
  - instruction: Add a contact named Elena Duarte to Harbor Bakery, with the email elena@harborbakery.example.
    calls: add_contact(account="Harbor Bakery", contact_name="Elena Duarte", email="elena@harborbakery.example")
  - instruction: Archive the account Maple Catering.
    calls: archive_account(account="Maple Catering")
  - instruction: What is the balance of Harbor Bakery?
    calls: get_balance(account="Harbor Bakery")
  - instruction: For Juniper Pantry, set the discount to 8% and the owner to Tomas Lindgren.
    calls:
      - set_discount(account="Juniper Pantry", discount=8)
      - assign_owner(account="Juniper Pantry", owner="Tomas Lindgren")
