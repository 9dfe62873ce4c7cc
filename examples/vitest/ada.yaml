zep:
  users:
    - user_id: ada
      first_name: Ada
      facts: [Ada is vegetarian]
